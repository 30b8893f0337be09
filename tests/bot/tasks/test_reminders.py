from datetime import datetime
from itertools import islice

import pytest

from bot.language.dates import PhraseError
from bot.store.tasks import schedules
from bot.tasks.schedules.phrases import timing_of
from bot.tasks.schedules.reminder_phrases import reminder_in
from tests.bot.tasks.conftest import ZONE

NOW = datetime(2026, 9, 14, 10, tzinfo=ZONE)  # a Monday


def times(timing, count=3):
    return [f"{time:%m-%d %H:%M}" for time in islice(timing.after(NOW), count)]


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("每两周", ["09-21 09:00", "10-05 09:00", "10-19 09:00"]),
        ("每两周的周一和周四下午3点", ["09-14 15:00", "09-17 15:00", "09-28 15:00"]),
        ("隔周五", ["09-18 09:00", "10-02 09:00", "10-16 09:00"]),
        ("每隔一天早上8点", ["09-15 08:00", "09-17 08:00", "09-19 08:00"]),
        ("每两小时", ["09-14 12:00", "09-14 14:00", "09-14 16:00"]),
        ("工作日9点到下午5点每4个小时", ["09-14 13:00", "09-14 17:00", "09-15 09:00"]),
        ("每月最后一个工作日下午5点", ["09-30 17:00", "10-30 17:00", "11-30 17:00"]),
        ("每月第一个工作日", ["10-08 09:00", "11-02 09:00", "12-01 09:00"]),
    ],
)
def test_timings_beyond_cron(phrase, expected):
    assert times(timing_of(phrase, NOW)) == expected


@pytest.mark.parametrize(
    ("sentence", "text", "first"),
    [
        ("明天下午3点提醒我交周报", "交周报", "09-15 15:00"),
        ("20分钟后叫我", "", "09-14 10:20"),
        ("麻烦一个半小时以后提醒我给Tom回电话，谢谢", "给Tom回电话", "09-14 11:30"),
        ("提醒我周三带身份证", "带身份证", "09-16 09:00"),
        ("８点提醒我请假", "请假", "09-14 20:00"),
        ("早上8点叫我起床", "起床", "09-15 08:00"),
        ("今晚12点提醒我抢票", "抢票", "09-15 00:00"),
        ("明天9点提醒我订下周三的会议室", "订下周三的会议室", "09-15 09:00"),
        ("明天3点开会，2点半提醒我", "明天3点开会", "09-15 14:30"),
        ("周五10点面试，提前一刻钟提醒我", "周五10点面试", "09-18 09:45"),
        ("每周五下午4点提醒我写周报\n5点", "写周报", "09-18 17:00"),
        ("提醒我买咖啡\n时间：后天晚上\n时间：8点", "买咖啡", "09-16 20:00"),
        ("明天3点提醒我交周报\n后天\n内容改成交月报", "交月报", "09-16 15:00"),
    ],
)
def test_reminders_as_people_say_them(sentence, text, first):
    reminder = reminder_in(sentence, NOW)
    assert (reminder.text, times(reminder.cadence(NOW), 1)) == (text, [first])


@pytest.mark.parametrize(
    ("sentence", "asked"),
    [
        ("提醒我交周报", "什么时候"),
        ("明天下午提醒我交周报", "下午几点"),
        ("下周提醒我交周报", "哪一天"),
        ("今天早上8点提醒我", "已经过了"),
        ("2030年1月1日提醒我", "一年"),
        ("每10分钟提醒我喝水", "最多每小时"),
        ("每天除了周末提醒我打卡", "没看懂"),
    ],
)
def test_a_time_that_is_not_clear_is_asked_for(sentence, asked):
    with pytest.raises(PhraseError, match=asked):
        reminder_in(sentence, NOW).cadence(NOW)


def test_a_reminder_comes_once_across_a_restart_and_is_listed_and_cancelled_like_a_schedule(office, at):
    at("2026-09-14 10:00")
    employee = office.person("employee")
    assert "什么时候" in employee.says("提醒我交*周报*").text
    employee.clicks(employee.says("明天晚上11点").card, "确认")
    employee.clicks(employee.says("每天下午5点提醒我打卡").card, "确认")
    assert "9月15日 周二 23:00" in employee.says("我的提醒").text
    at("2026-09-14 17:00:30")
    employee.clicks(employee.says("不用提醒我打卡了").card, "确认")
    office.restart()
    for time in ("09-15 22:59", "09-15 23:30", "09-16 23:00:30"):
        at(f"2026-{time}")
    daily, once = [message.text for message in office.wecom.seen if message.text.startswith("**提醒")]
    assert "打卡" in daily and "周报" in once and "补发" in once
    assert [row.active for row in office.rows(schedules)] == [False, False]


def test_a_reminder_whose_time_passes_before_the_press_is_refused(office, at):
    at("2026-09-14 10:00")
    employee = office.person("employee")
    card = employee.says("两分钟后叫我").card
    at("2026-09-14 10:03")
    assert "已经过了" in employee.clicks(card, "确认").text and not office.rows(schedules)
