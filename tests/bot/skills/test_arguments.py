from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.sdk import SkillError
from bot.skills.arguments import for_model, normalise
from bot.skills.manifest import Manifest

NOW = datetime(2026, 11, 18, 10, 0, tzinfo=ZoneInfo("Asia/Shanghai"))  # a Wednesday
PROPERTIES = {
    "period": {"type": "string", "format": "period", "title": "时间"},
    "day": {"type": "string", "format": "date"},
    "at": {"type": "string", "format": "date-time"},
    "amount": {"type": "number"},
    "page": {"type": "integer", "minimum": 1, "title": "页码"},
    "state": {"type": "string", "enum": ["审批中", "已归档"], "x-aliases": {"已归档": ["办完", "DONE"]}},
    "late": {"type": "boolean", "x-words": ["超时"]},
    "title": {"type": "string"},
    "days": {"type": "array", "items": {"type": "string", "format": "date"}},
}
MANIFEST = Manifest(name="sample", description="样例", parameters={"properties": PROPERTIES})

UNDERSTOOD = {
    "period": {
        "昨天": "2026-11-17/2026-11-17",
        "上周": "2026-11-09/2026-11-15",
        "这个礼拜": "2026-11-16/2026-11-22",
        "上周末": "2026-11-14/2026-11-15",
        "上个月": "2026-10-01/2026-10-31",
        "上月下旬": "2026-10-21/2026-10-31",
        "上季度": "2026-07-01/2026-09-30",
        "２０２５年Ｑ３": "2025-07-01/2025-09-30",
        "2025Q3": "2025-07-01/2025-09-30",
        "去年第四季度": "2025-10-01/2025-12-31",
        "今年上半年": "2026-01-01/2026-06-30",
        "二〇二四年二月": "2024-02-01/2024-02-29",
        "十月份": "2026-10-01/2026-10-31",
        "2025-11": "2025-11-01/2025-11-30",
        "去年": "2025-01-01/2025-12-31",
        "最近30天": "2026-10-20/2026-11-18",
        "近三个月": "2026-08-19/2026-11-18",
        "过去半年": "2026-05-19/2026-11-18",
        "一周内": "2026-11-12/2026-11-18",
        "未来三天": "2026-11-18/2026-11-20",
        "今年以来": "2026-01-01/2026-11-18",
        "1到3月": "2026-01-01/2026-03-31",
        "去年11月到2月": "2025-11-01/2026-02-28",
        "从10月1日至15日": "2026-10-01/2026-10-15",
        "上周一到周五": "2026-11-09/2026-11-13",
        "2026-01-05~2026-02-01": "2026-01-05/2026-02-01",
    },
    "day": {"大后天": "2026-11-21", "下周日": "2026-11-29", "3天前": "2026-11-15", "1月5号": "2027-01-05"},
    "at": {
        "下周三下午三点": "2026-11-25T15:00",
        "周五十点半": "2026-11-20T10:30",
        "明晚8点一刻": "2026-11-19T20:15",
        "今天晚上12点": "2026-11-19T00:00",
        "中午十二点": "2026-11-18T12:00",
        "2026-12-01 09:05": "2026-12-01T09:05",
        "2026-12-01T01:00:00Z": "2026-12-01T09:00",
    },
    "amount": {"50万": 500000, "1.1万元": 11000, "一万二": 12000, "两千零五": 2005, "１,２００": 1200, "三点五": 3.5},
    "page": {"十二": 12, "第２页": 2, 2.0: 2},
    "state": {"办完": "已归档", "ｄｏｎｅ": "已归档"},
    "late": {"超时": True, "否": False, "True": True},
    "title": {"ＰＯ－２０２５": "PO-2025", "可以，第２次": "可以，第2次", 20251101: "20251101"},
    "days": {"今天、明天": ["2026-11-18", "2026-11-19"], '["昨天"]': ["2026-11-17"]},
}
REFUSED = {
    "period": ["13月", "2月30日", "20251101", "第五季度", "上个月的报销", "最近", "最近0天", "3月5日到3月1日", "周"],
    "day": ["上个月", "20251101", "下周八", "99999天后的99999天"],
    "at": ["明天", "明天三点", "25点", "上午15点", "明天下午三点左右"],
    "amount": ["三四", "万", "十十", "1,20", "nan", float("nan"), "1e999", "五万多", "1 2"],
    "page": ["1.5", "0", True],
    "state": ["办"],
    "late": ["也许"],
}


@pytest.mark.parametrize("name", UNDERSTOOD)
def test_values_are_understood_and_stay_as_they_are_the_second_time(name):
    for said, meant in UNDERSTOOD[name].items():
        once = normalise(MANIFEST, {name: said}, NOW)
        assert once == {name: meant}, said
        assert normalise(MANIFEST, once, NOW.replace(year=2030)) == once


@pytest.mark.parametrize(("name", "said"), [(name, said) for name in REFUSED for said in REFUSED[name]])
def test_what_is_not_understood_whole_is_refused(name, said):
    with pytest.raises(SkillError) as refusal:
        normalise(MANIFEST, {name: said}, NOW)
    assert refusal.value.result.error_code == "invalid_arguments"


def test_a_refusal_names_the_parameter_and_the_cause():
    with pytest.raises(SkillError, match="时间“13月”：没有这样的日期"):
        normalise(MANIFEST, {"period": "13月"}, NOW)


def test_december_in_january_is_the_one_just_past():
    assert normalise(MANIFEST, {"period": "12月"}, NOW.replace(month=1)) == {"period": "2025-12-01/2025-12-31"}


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.sampled_from(list(PROPERTIES)), st.text("0129一两十万半上下个今年月日周天点到近前后q-/:. ", max_size=8))
def test_any_phrase_is_refused_or_reaches_a_fixed_point(name, said):
    try:
        once = normalise(MANIFEST, {name: said}, NOW)
    except SkillError:
        return
    assert normalise(MANIFEST, once, NOW) == once


def test_the_model_sees_no_keyword_of_ours_and_is_told_to_pass_dates_as_said():
    shown = for_model(MANIFEST)["properties"]
    assert shown["period"] == {"type": "string", "description": "时间，照原话填，如上个月"}
    assert shown["state"] == {"type": "string", "enum": ["审批中", "已归档"]}
    assert shown["title"] == {"type": "string"}
