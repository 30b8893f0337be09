import io
from datetime import datetime

import openpyxl
import pytest

from bot.language.dates import PhraseError
from bot.store.tasks import schedules
from bot.tasks.schedules.phrases import timing_of
from tests.bot.tasks.conftest import ZONE
from tests.standins.model import calls, says
from tests.standins.push import LegacySite, WeComGroup, error
from tests.support.office import Heard

PERIOD = {"properties": {"period": {"type": "string", "format": "period", "title": "日期"}}}
NOW = datetime(2026, 9, 14, 10, tzinfo=ZONE)


@pytest.mark.parametrize(
    ("phrase", "cron", "label"),
    [
        ("每个工作日早上9点", "0 9 * * *", "每个工作日 09:00"),
        ("工作日 ８：３０", "30 8 * * *", "每个工作日 08:30"),
        ("每晚八点半", "30 20 * * *", "每天 20:30"),
        ("每天早上9点和下午5点", "0 9,17 * * *", "每天 09:00、17:00"),
        ("每天晚上8点和10点", "0 20,22 * * *", "每天 20:00、22:00"),
        ("每晚十点半、八点半", "30 20,22 * * *", "每天 20:30、22:30"),
        ("每天上午9点、11点和下午2点、5点", "0 9,11,14,17 * * *", "每天 09:00、11:00、14:00、17:00"),
        ("每天下午3点和09:00", "0 9,15 * * *", "每天 09:00、15:00"),
        ("每天中午12点和2点", "0 12,14 * * *", "每天 12:00、14:00"),
        ("每周一", "0 9 * * 1", "每周一 09:00"),
        ("每周三十点", "0 10 * * 3", "每周三 10:00"),
        ("每周一十一点", "0 11 * * 1", "每周一 11:00"),
        ("每周一10:30", "30 10 * * 1", "每周一 10:30"),
        ("每周一三五下午三点", "0 15 * * 1,3,5", "每周一、三、五 15:00"),
        ("每星期二和星期天的中午12点", "0 12 * * 2,7", "每周二、日 12:00"),
        ("每周一到周五", "0 9 * * 1,2,3,4,5", "每周一、二、三、四、五 09:00"),
        ("每月1号和十五号", "0 9 1,15 * *", "每月 1、15 号 09:00"),
        ("每月月底下午6点", "0 18 L * *", "每月最后一天 18:00"),
        ("每小时", "0 * * * *", "每小时"),
    ],
)
def test_recurrences_as_people_say_them(phrase, cron, label):
    timing = timing_of(phrase, NOW)
    assert (timing.cron, timing.label) == (cron, label)


@pytest.mark.parametrize(
    "phrase",
    [
        "明天9点",
        "每周",
        "每二十周",
        "每月32号",
        "每天25点",
        "每天3点",
        "每天下午",
        "每天上午9点和3点",
        "每天晚上11点和1点",
        "每分钟",
        "每5小时",
        "每天除了周末",
    ],
)
def test_a_recurrence_that_is_not_understood_whole_is_refused(phrase):
    with pytest.raises(PhraseError):
        timing_of(phrase, NOW)


REQUESTS = {
    "每天早上9点推送我的待办": ("每天早上9点", "我的待办", None),
    "帮我设置一个定时任务，每天9点把待办发给我": ("每天9点", "待办", "我"),
    "我想每天9点收到我的待办": ("每天9点", "我的待办", None),
    "可以每天把待办发给我吗": ("每天", "待办", "我"),
    "每天9点，把我的待办发给我吧，谢谢": ("每天9点", "我的待办", "我"),
    "每天9点告诉我今天的会议": ("每天9点", "今天的会议", None),
    "每天查一下上海仓库存并发到研发群": ("每天", "上海仓库存", "研发群"),
    "每天发我的待办给我": ("每天", "我的待办", "我"),
    "每天把抄送给我的流程发给我": ("每天", "抄送给我的流程", "我"),
    "每天给我发抄送给我的流程": ("每天", "抄送给我的流程", None),
    "每天把快到期的待办发到这个群": ("每天", "快到期的待办", "这个群"),
    "周一到周五9点发送库存到我的邮箱": ("周一到周五9点", "库存", "我的邮箱"),
    "订阅我的待办，每天早上9点": ("每天早上9点", "我的待办", None),
}
NO_REQUESTS = [
    "每天发多少工资",
    "每月几号把工资发给我",
    "每天发给我的邮件太多",
    "每天把周报发给谁",
    "每周五把周报发给经理吗",
    "每天推送几次",
    "每天推送的消息太多了",
    "每天收到很多邮件",
    "每月汇总的报销发给财务还是经理",
    "试运行期间的工资怎么算",
    "演练方案在哪",
]


def test_requests_for_a_report_as_people_say_them_and_questions_that_only_sound_like_one(office):
    skills, router = office.bot.gate.catalog.skills, office.bot.router
    among = [skills["schedule_report"], skills["try_workflow"]]
    for text, expected in (REQUESTS | dict.fromkeys(NO_REQUESTS)).items():
        direct = router.route(text, among, NOW, {}).direct
        assert (direct and tuple(map(direct[1].get, ("when", "what", "to")))) == expected, text
    employee = office.person("employee", "dingtalk")
    for text, fact in [
        ("每隔一小时把我的待办私聊发给我", "每小时"),
        ("周一到周五把我的待办以表格形式发给我", "每周一、二、三、四、五"),
        ("每周一把待办报表发给我", "我的待办"),
        ("每周一在这个群里发一下我的待办", "只有本人能看"),
        ("每周一把OA简报发到这个群", "只能私聊发给你"),
    ]:
        assert fact in employee.says(text, group="g1").text


def test_a_date_that_the_model_worked_out_is_not_frozen_into_a_report(office):
    office.add_skill("sales", "def handle(period): return period", parameters=PERIOD)
    office.model.will(calls("sales", period="2026-09-13"), says("[[1]]"))
    heard = office.person("employee").says("每天把昨天卖得怎样发给我")
    assert "都会是同一天" in heard.text and not any(message.buttons for message in heard)


def schedule(office, text, login="employee", on="wecom", **where):
    person = office.person(login, on)
    heard = person.says(text, **where)
    person.clicks(heard.card, "确认")
    return heard


def pushed(platform):
    return Heard(message for message in platform.seen if "**定时推送：" in message.text)


def test_a_report_follows_holidays_and_make_up_days_with_periods_relative_to_each_run(office, at):
    office.add_skill(
        "sales", "def handle(period): return period", title="销量", parameters=PERIOD, examples=["昨天的销量"]
    )
    office.model.will(says("unused"))
    at("2026-09-30 08:00")
    heard = schedule(office, "每个工作日早上9点把昨天的销量发给我")
    assert all(fact in heard.text for fact in ("销量（日期 昨天）", "我的私聊", "9月30日", "10月8日", "10月9日"))
    office.restart()
    for day in ("09-30", "10-01", "10-07", "10-08", "10-09", "10-10", "10-11"):  # the 10th is a working Saturday
        at(f"2026-{day} 09:01")
    days = [message.text.split("/")[-1].strip() for message in pushed(office.wecom)]
    assert (days, office.model.requests) == (["2026-09-29", "2026-10-07", "2026-10-08", "2026-10-09"], [])


def test_a_report_takes_no_more_jobs_than_it_did(office, at):
    at("2026-09-14 08:00")
    schedule(office, "每天9点推送我的待办")
    at("2026-09-14 08:59")
    made = []
    with office.bot.queue.offering_to(lambda _, kind: made.append(kind)):
        at("2026-09-14 09:01")
    assert made == ["task", "step", "task", "step", "send", "task"]


def test_a_year_without_a_calendar_is_named_and_downtime_gives_one_late_report(office, at):
    at("2040-03-05 08:00")
    assert "2040 年的调休安排还没有收录" in schedule(office, "每个工作日把我的待办发给我").text
    at("2040-03-09 14:00")
    (report,) = pushed(office.wecom)
    assert "补发：原定 3月5日 09:00" in report.text and "2040 年" in report.text


def test_a_group_gets_only_what_a_group_may_see_at_the_time(office, at, orders):
    at("2026-09-13 10:00")
    employee = office.person("employee", "dingtalk")
    assert "只有本人能看" in employee.says("每周一把我的待办发到这个群", group="g1").text
    assert "在那个群里" in employee.says("每周一把库存发到这个群").text
    schedule(office, "每周一把上海仓的库存发到这个群", on="dingtalk", group="g1")
    at("2026-09-14 09:00:30")
    assert {message.to for message in pushed(office.dingtalk)} == {"g1"} and "伺服电机" in pushed(office.dingtalk).text
    office.configure(skills={"query_stock": {"scope": ["buyer"]}})
    at("2026-09-21 09:00:30")
    assert office.dingtalk.seen[-1].to == "employee" and "没有使用这项功能的权限" in office.dingtalk.seen[-1].text

    office.sql("UPDATE hrmresource SET status = 5 WHERE loginid = 'employee'")
    at("2026-09-28 09:00:30")
    assert {message.to for message in office.dingtalk.seen[-2:] if "已停止" in message.text} == {"employee", "g1"}
    assert [row.active for row in office.rows(schedules)] == [False] and len(pushed(office.dingtalk).to("g1")) == 1


def test_push_targets_and_the_owners_mailbox(office, at, orders, mailbox, chinese_font):
    group, portal = office.serve(WeComGroup()), office.serve(LegacySite())
    office.export(GROUP_URL=group.url, PORTAL_TOKEN=portal.TOKEN)
    legacy = {"type": "legacy", "url": portal.url, "field": "content", "fields_env": {"token": "PORTAL_TOKEN"}}
    office.configure(output={"targets": {"仓库群": {"type": "wecom-webhook", "url_env": "GROUP_URL"}, "门户": legacy}})
    at("2026-09-14 08:00")
    employee = office.person("employee")
    for request, reason in [
        ("把我的待办发到仓库群", "只有本人能看"),
        ("把库存做成Excel发到门户", "收不了文件"),
        ("把库存发到销售群", "仓库群、门户"),
        ("把库存发给林晓", "不能定时发给"),
        ("把同意第1条发给我", "写操作"),
        ("提醒我看邮件", "提醒我去"),
        ("提醒我看看报销", "提醒我去"),
        ("把天气发给我", "不知道“天气”"),
    ]:
        assert reason in employee.says(f"每天{request}").text
    for request in ("把库存画成图表发到仓库群", "把缺货的库存发到门户", "把我的待办发到我的邮箱，附上Excel"):
        schedule(office, f"每天{request}")
    at("2026-09-14 09:01")
    assert "伺服电机" in group.texts[0] and group.images[0].startswith(b"\x89PNG") and len(portal.posts) == 1
    (attachment,) = mailbox.mail[0].iter_attachments()
    assert mailbox.recipients == [["employee@example.com"]]
    assert "条待办" in mailbox.mail[0].get_body(("plain",)).get_content()
    assert openpyxl.load_workbook(io.BytesIO(attachment.get_content())).active.max_row > 1

    group.faults = [error(93000, "invalid webhook url")]
    at("2026-09-15 09:01")
    assert office.wecom.seen[-1].to == "employee" and "没能送达" in office.wecom.seen[-1].text


def test_a_report_for_others_carries_every_row_or_counts_those_left_out(office, at, orders, mailbox):
    portal = office.serve(LegacySite())
    office.export(PORTAL_TOKEN=portal.TOKEN)
    legacy = {"type": "legacy", "url": portal.url, "field": "content", "fields_env": {"token": "PORTAL_TOKEN"}}
    office.configure(output={"targets": {"门户": legacy}})
    at("2026-09-14 08:00")
    for to in ("门户", "我的邮箱", "我"):
        schedule(office, f"每天把库存发到{to}")
    at("2026-09-14 09:01")
    (attachment,) = [file for mail in mailbox.mail for file in mail.iter_attachments()]
    assert openpyxl.load_workbook(io.BytesIO(attachment.get_content())).active.max_row == 1 + 36
    assert "还有 16 条，见附件" in mailbox.mail[0].get_body(("plain",)).get_content()
    assert "还有 16 条，这里没有列出" in str(portal.posts) and "下一页" in Heard(office.wecom.seen).text


def test_the_model_resolves_a_question_once_and_typed_text_stays_text(office, at):
    office.add_skill("echo", "def handle(args): return args")
    request = calls("schedule_report", when="每天", what="{{ args }}那个东西")
    office.model.will(request, calls("echo", args="{{ args.title }}"), says("[[1]]"))
    at("2026-09-14 08:00")
    schedule(office, "那个东西我天天都想看到")
    at("2026-09-14 09:01")
    assert pushed(office.wecom).text.endswith("{{ args.title }}") and len(office.model.requests) == 3


def test_people_list_and_cancel_their_own_schedules(office, at):
    at("2026-09-14 08:00")
    employee = office.person("employee")
    schedule(office, "每天给我发我的待办"), schedule(office, "把我的会议每天中午12点发给我")
    assert "没有正在进行" in office.person("manager").says("取消我的待办的定时推送").text
    assert "每天 12:00" in employee.says("我的定时推送").text and "哪一个" in employee.says("取消定时推送").text
    assert "已停止“我的待办”" in employee.clicks(employee.says("取消第1条定时推送").card, "确认").text
    at("2026-09-14 12:01")
    assert "会议" in pushed(office.wecom).text and len(pushed(office.wecom)) == 1
    employee.says("新对话")  # so that no list has been shown
    assert "我的会议" in employee.says("取消第1条定时推送").card.text
    assert "哪一个" in employee.says("取消第2条定时推送").text


def test_new_todos_come_as_cards_to_those_who_opted_in_outside_quiet_hours(office, at):
    today = f"{datetime.now(ZONE):%Y-%m-%d}"
    at(f"{today} 06:00")
    manager = office.person("manager")
    held = [row.id for row in office.call("manager", "list_todos").rows[:2]]
    mine = f"requestid IN ({', '.join(held)}) AND userid = (SELECT id FROM hrmresource WHERE loginid = 'manager')"
    office.sql(f"UPDATE workflow_currentoperator SET receivedate = '2020-01-01' WHERE {mine}")
    schedule(office, "开启待办提醒", "manager")
    assert "已经开着了" in manager.says("有新待办时提醒我").text
    office.sql(f"UPDATE workflow_currentoperator SET receivedate = '{today}' WHERE {mine}")
    before, approvals = len(office.wecom.seen), office.approvals()
    at(f"{today} 07:57")
    assert len(office.wecom.seen) == before
    at(f"{today} 08:01"), at(f"{today} 08:05")
    first, second = [message for message in office.wecom.seen[before:] if message.buttons]
    assert list(first.buttons) == ["同意", "拒绝"] and office.approvals() == approvals
    assert "已同意" in manager.clicks(first, "同意").text and "处理过了" in manager.clicks(first, "拒绝").text
    code = second.text.rpartition("同意 ")[2][:4]
    assert "已退回" in manager.says(f"拒绝 {code} 缺发票").text
    assert office.sql("SELECT remark FROM workflow_requestlog WHERE logtype = '3' ORDER BY logid DESC")[0] == (
        "缺发票",
    )
    assert office.e9_api.calls == ["submitRequest", "rejectRequest"]
    manager.clicks(manager.says("关闭待办提醒").card, "确认")
    assert [row.active for row in office.rows(schedules)] == [False]


def test_a_workflow_that_only_reads_can_be_scheduled_under_its_owners_current_rights(office, at):
    at("2026-09-13 10:00")
    schedule(office, "每周一把OA周报发给我")
    at("2026-09-14 09:01")
    assert "条待办" in Heard(office.wecom.seen).to("employee").text
    office.configure(skills={"weekly_oa_digest": {"scope": ["hr"]}})
    at("2026-09-21 09:01")
    assert "没有使用这项功能的权限" in office.wecom.seen[-1].text
