from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from bot.language import dates, mentions, stretches
from bot.skills.arguments import normalise
from bot.skills.manifest import Manifest

NOW = datetime(2026, 11, 18, 10, 0, tzinfo=ZoneInfo("Asia/Shanghai"))  # a Wednesday


def days(phrase, looks="back", today=None):
    found = dates.period(phrase, today or NOW.date(), looks)
    return str(found.start) if found.start == found.end else f"{found.start}/{found.end}"


@pytest.mark.parametrize(
    ("phrase", "back", "forward"),
    [
        ("周一", "2026-11-16", "2026-11-23"),
        ("週三", "2026-11-18", "2026-11-18"),
        ("周五", "2026-11-13", "2026-11-20"),
        ("这周一", "2026-11-16", "2026-11-16"),
        ("周五到周一", "2026-11-13/2026-11-16", "2026-11-20/2026-11-23"),
        ("29日", "2026-10-29", "2026-11-29"),
        ("31号", "2026-10-31", "2026-12-31"),
        ("28号到3号", "2026-10-28/2026-11-03", "2026-11-28/2026-12-03"),
        ("3月5日", "2026-03-05", "2027-03-05"),
        ("11月16日", "2026-11-16", "2026-11-16"),
        ("国庆", "2026-10-01/2026-10-07", "2027-10-01/2027-10-07"),
    ],
)
def test_a_bare_day_is_the_last_or_the_next(phrase, back, forward):
    assert (days(phrase), days(phrase, "forward")) == (back, forward)


def test_monday_said_on_a_sunday_is_tomorrow_to_one_who_looks_forward():
    assert days("周一", "forward", date(2026, 11, 22)) == "2026-11-23"


@pytest.mark.parametrize(
    ("phrase", "meant"),
    {
        "後天": "2026-11-20",
        "上半月": "2026-11-01/2026-11-15",
        "上个月下半月": "2026-10-16/2026-10-31",
        "后半年": "2026-07-01/2026-12-31",
        "月底": "2026-11-30",
        "两周后": "2026-12-02",
        "前三天": "2026-11-16/2026-11-18",
        "10月12号，星期一": "2026-10-12",
        "11/5-11/7": "2026-11-05/2026-11-07",
        "5到7号": "2026-11-05/2026-11-07",
        "今年春节期间": "2026-02-15/2026-02-23",
        "中秋节那天": "2026-09-25",
        "国庆前两天": "2026-09-29/2026-09-30",
        "国庆节后第一天": "2026-10-08",
    }.items(),
)
def test_more_ways_to_say_days(phrase, meant):
    assert days(phrase) == meant


@pytest.mark.parametrize("phrase", ["10月12号，星期二", "32号", "0号", "10号到5号", "1800年国庆", "国庆前0天"])
def test_impossible_days_are_refused(phrase):
    with pytest.raises(dates.PhraseError):
        days(phrase)


def test_a_holiday_as_one_day_is_the_festival():
    assert dates.day("春节", NOW.date(), "forward") == date(2027, 2, 6)


@pytest.mark.parametrize(
    ("phrase", "meant"),
    {
        "2小时后": "12:00",
        "10分钟之前": "09:50",
        "半小时后": "10:30",
        "一个半小时以后": "11:30",
        "过一刻钟": "10:15",
    }.items(),
)
def test_times_from_now(phrase, meant):
    assert f"{dates.moment(phrase, NOW):%H:%M}" == meant


@pytest.mark.parametrize(
    ("phrase", "meant"),
    {
        "两点到四点": "14:00|16:00",
        "明晚7点到10点半": "2026-11-19 晚上 19:00|22:30",
        "下周一下午": "2026-11-23 下午",
        "明天下午到周一上午": "2026-11-19 下午|2026-11-23 上午",
        "周五9:00-11:30": "2026-11-20 09:00|11:30",
        "下午2到4点": "下午 14:00|16:00",
    }.items(),
)
def test_stretches(phrase, meant):
    found = stretches.stretch(phrase, NOW, "forward")
    points = [(each.day, each.half, each.clock and f"{each.clock:%H:%M}") for each in (found.first, found.last) if each]
    assert "|".join(" ".join(str(part) for part in point if part) for point in points) == meant


@pytest.mark.parametrize(
    ("phrase", "amount", "unit"),
    [("半天", 0.5, "天"), ("一天半", 1.5, "天"), ("两个半小时", 2.5, "小时"), ("两周", 14, "天")],
)
def test_lengths(phrase, amount, unit):
    found = stretches.length(stretches.LENGTH.fullmatch(phrase))
    assert (found.amount, found.unit) == (amount, unit)


@pytest.mark.parametrize(
    ("sentence", "phrases"),
    {
        "下周三到周五去深圳出差": ["下周三到周五"],
        "昨天打车86.5元,后天下午两点到四点外出": ["昨天", "后天下午两点到四点"],
        "29号请假": ["29号"],
        "元旦加班": ["元旦"],
        "3号会议室花了1.5万": [],
        "国庆放假通知": [],
        "单号po-2026-11-05": [],
    }.items(),
)
def test_dates_are_found_in_a_sentence(sentence, phrases):
    assert [found.phrase for found in mentions.find(sentence, NOW, "forward")] == phrases


@pytest.mark.parametrize(
    ("effect", "schema", "meant"),
    [
        ("read", {"format": "period"}, "2026-11-13"),
        ("read", {"format": "period", "x-looks": "forward"}, "2026-11-20"),
        ("read", {"format": "date"}, "2026-11-13"),
        ("write", {"format": "date"}, "2026-11-20"),
        ("write", {"format": "date", "x-looks": "back"}, "2026-11-13"),
    ],
)
def test_a_parameter_says_which_way_it_looks(effect, schema, meant):
    parameters = {"properties": {"when": {"type": "string", **schema}}}
    manifest = Manifest(name="sample", description="样例", effect=effect, parameters=parameters)
    assert normalise(manifest, {"when": "周五"}, NOW)["when"].startswith(meant)
