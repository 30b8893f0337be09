"""Changes without a restart."""

import os
import textwrap

import pytest
import yaml

from bot.config.environment import read_dotenv
from bot.store.tasks import schedules
from bot.wiring.reloading import reports

NOTE = """
    import os
    from pathlib import Path

    def handle(args):
        with Path(__file__).with_name("written").open("a") as file:
            file.write("{edition} " + args + "\\n")
        return "记下了"
"""
WAITS = """
    name: later
    description: 稍后说一句
    scope: everyone
    examples: [稍后说一句]
    type: workflow
    steps:
      - {{id: pause, wait: {{seconds: 60}}}}
      - {{id: say, deliver: {words}}}
"""


def write(office, name, text):
    (office.folder / name).parent.mkdir(exist_ok=True)
    (office.folder / name).write_text(textwrap.dedent(text).lstrip(), "utf-8")


def edit(office, /, **sections):
    write(office, "xiaoban.yaml", yaml.safe_dump(office.config | sections, allow_unicode=True))


def noticed(office):
    """Why the edits were refused, if they were."""
    office.bot.reloader.look()
    office.bot.reloader.look()
    return "\n".join(office.bot.reloader.report.refused)


def test_roles_rules_staff_skills_and_wording_change_under_a_running_bot(office):
    office.add_skill("canteen", "def handle(args): return '红烧肉'", examples=["食堂菜单"], scope=["diner"])
    office.configure(roles=office.config["roles"] | {"diner": {}})
    employee, guest = office.person("employee"), office.person("guest")
    assert "红烧肉" not in employee.says("食堂菜单").text and "没有找到你" in guest.says("你好").text
    first = office.bot.reloader.bot

    write(office, "people.csv", "账号,姓名,角色,企业微信\nguest,访客,diner,guest\n")
    write(office, "skills/canteen/handler.py", "def handle(args): return '清蒸鱼'")
    write(office, "skills/wording.yaml", "same: [食堂 饭堂]")
    write(office, "skills/note/skill.yaml", "{name: note, description: 记一笔, scope: everyone, examples: [记一笔]}")
    write(office, "skills/note/handler.py", NOTE)
    write(
        office,
        "skills/later/skill.yaml",
        WAITS.format(words="好") + "    run_as: hr\n    triggers: [{cron: 0 9 * * *}]",
    )
    edit(
        office,
        roles=office.config["roles"] | {"diner": {"people": ["employee"]}},
        identity={"csv": "people.csv"},
        routing={"synonyms": ["菜单 伙食表"]},
        approvals={"rules": [{"skill": "note", "approvers": ["manager"]}]},
    )
    office.bot.reloader.look()
    assert office.bot.reloader.bot is first  # a file may be half saved
    assert noticed(office) == "" and noticed(office) == ""

    assert "清蒸鱼" in employee.says("饭堂伙食表").text and "清蒸鱼" in guest.says("食堂菜单").text
    assert employee.clicks(employee.says("记一笔").card, "确认").to("manager").card
    office.bot.current.background.triggers.register()
    assert "稍后说一句" in [row.title for row in office.rows(schedules)]
    second = office.bot.reloader.bot
    write(office, "skills/note/written", "a handler's own data is no edit")
    assert noticed(office) == "" and office.bot.reloader.bot is second

    office.later(601)  # the first bot's connections are closed
    assert noticed(office) == "" and "待办" in employee.says("我的待办").text


def test_a_bad_edit_is_refused_whole_with_its_line_and_the_last_good_one_goes_on(office, capfd):
    office.set(TRUSTED_SKILLS_PATH="")
    write(office, "people.csv", "账号,姓名,企业微信\nguest,访客,guest\nlaowang,老王,laowang\n")
    office.configure(identity={"csv": "people.csv"})
    office.add_skill("canteen", "import os\ndef handle(args): return f'红烧肉 {os.getpid()}'", examples=["食堂菜单"])
    write(office, "skills/wording.yaml", "same: [食堂 饭堂]")
    write(office, "skills/later/skill.yaml", WAITS.format(words="好"))
    write(office, "skills/old/skill.yaml", "broken: since before the start")
    employee, first = office.person("employee"), office.bot
    answer, config = employee.says("食堂菜单").text, (office.folder / "xiaoban.yaml").read_text("utf-8")
    end = config.count("\n") + 1

    for name, text, said in [
        ("xiaoban.yaml", config + "rolez: {}", f"xiaoban.yaml: line {end}: rolez: unknown key. Did you mean roles?"),
        ("xiaoban.yaml", config + "skills: {canteen: {scope: [buyre]}}", f"line {end}: nobody has the role buyre"),
        ("xiaoban.yaml", "a: b\n c: d", "not valid YAML at line 2"),
        ("xiaoban.yaml", "# 角色\nroles:\n\thr: {}", "line 3: a tab"),
        ("xiaoban.yaml", "", "empty or gone"),
        ("people.csv", "账号,姓名,在职\nguest,访客,待定\n", "people.csv, line 2"),
        ("people.csv", "账号,姓名,角色,企业微信\nnew,新人,admni,new\n", "csv, line 2: nothing uses the role admni"),
        ("skills/wording.yaml", "same: [食堂 饭堂]\nfiler: [呀]", "wording.yaml: line 2: filer"),
        ("skills/canteen/skill.md", "---\nname: canteen\ndescription: 菜\neffect: reed\n---\n", "skill.md: line 4"),
        ("skills/later/skill.yaml", WAITS.format(words="'{{ nothing.output }}'"), "skill.yaml: line 8: step say"),
        ("skills/canteen/handler.py", "import os\nimport nothing\n", "handler.py, line 2"),
    ]:
        good = (office.folder / name).read_text("utf-8")
        write(office, name, text)
        assert said in noticed(office) and office.bot.reloader.bot is first
        assert "红烧肉" in office.person("guest").says("饭堂菜单").text  # in the last case, from a new process
        assert "没有找到你" in office.person("new").says("食堂菜单").text
        write(office, name, good)
    assert capfd.readouterr().err.count("an edit was refused") == 11

    write(office, "skills/wording.yaml", "same: 食堂")
    edit(office, skills={"canteen": {"enabled": False}})
    write(office, "people.csv", "账号,姓名,企业微信\nguest,访客,guest\n")
    assert noticed(office) and (answer := employee.says("食堂菜单").text).startswith("红烧肉")
    assert "没有找到你" in office.person("laowang").says("食堂菜单").text  # a leaver waits for no other file

    write(office, "skills/wording.yaml", "same: [食堂 饭堂]")
    edit(office)
    assert noticed(office) == "" and office.bot.reloader.bot is not first
    assert employee.says("食堂菜单").text == answer  # a handler that did not change keeps its process


@pytest.mark.parametrize("trusted", [True, False])
def test_a_card_or_task_in_flight_keeps_what_was_confirmed(office, trusted):
    if not trusted:
        office.set(TRUSTED_SKILLS_PATH="")
    office.add_skill("note", NOTE.format(edition="old"), effect="write", examples=["记一笔<args=牛奶>"])
    write(office, "skills/later/skill.yaml", WAITS.format(words="原来的话"))
    employee, written = office.person("employee"), office.folder / "skills/note/written"
    employee.clicks(employee.says("稍后说一句").card, "确认")
    start = office.person("hr").says("稍后说一句").card
    milk, eggs, rice = (office.person(who).says("记一笔牛奶").card for who in ("employee", "hr", "buyer"))

    write(office, "skills/note/handler.py", NOTE.format(edition="new"))
    write(office, "skills/later/skill.yaml", WAITS.format(words="改过的话"))
    assert noticed(office) == ""
    employee.clicks(milk, "确认")
    employee.clicks(employee.says("记一笔牛奶").card, "确认")
    assert written.read_text("utf-8") == "old 牛奶\nnew 牛奶\n"
    office.person("hr").clicks(start, "确认")
    office.later(61)
    assert [each.to for each in office.wecom.seen if "原来的话" in each.text] == ["employee", "hr"]

    edit(office, skills={"note": {"scope": ["buyer"]}})  # rights are always today's
    assert noticed(office) == "" and "权限" in office.person("hr").clicks(eggs, "确认").text
    office.restart()  # the old code is gone now, and the new code was not confirmed
    assert "修改了这项功能" in office.person("buyer").clicks(rice, "确认").text
    assert written.read_text("utf-8").count("\n") == 2


def test_what_needs_a_restart_is_named_and_the_rest_of_the_edit_is_taken(office, monkeypatch, capfd):
    monkeypatch.setattr(os, "environ", os.environ.copy())
    write(office, ".env", "XIAOBAN_MAX_STEPS=5\nXIAOBAN_ADMIN_PASSWORD=first secret")
    read_dotenv()
    bot = office.bot
    write(office, ".env", "XIAOBAN_MAX_STEPS=5\nXIAOBAN_ADMIN_PASSWORD=second secret")
    edit(office, office="wecom", identity={"directory": "wecom"}, routing={"contact": "王工"})

    assert noticed(office) == ""
    assert (bot.current.config.office, bot.current.config.routing.contact) == (None, "王工")
    (report,) = reports(bot.cache)
    assert report.need_a_restart == ["office", "identity.directory", ".env: XIAOBAN_ADMIN_PASSWORD"]
    log = capfd.readouterr().err
    assert "needs a restart" in log and "identity.directory" in log and "second secret" not in log
