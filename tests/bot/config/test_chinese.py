import re
import socket
from pathlib import Path

from click.testing import CliRunner

from bot.cli import main
from bot.config.translation import catalogue, chinese
from tests.support.messages import english_in, messages


def run(*arguments, **environment):
    result = CliRunner().invoke(main, arguments, env={"XIAOBAN_LANGUAGE": None} | environment)
    return result.exit_code, result.output


def test_whatever_the_source_tells_an_operator_has_chinese():
    found = list(messages())
    assert len(found) > 300
    lacking = [f"{path}: {text}" for path, text in found if english_in(chinese(text))]
    assert not lacking, "Add these to bot/config/zh/:\n" + "\n".join(lacking)
    for english, translated in catalogue().items():
        holes, used = len(re.findall(r"\{(?:rest)?\}", english)), re.findall(r"\{(\d?)\}", translated)
        assert used.count("") <= holes and all(int(place) < holes for place in used if place), english


def test_values_and_other_systems_words_stay_as_they_are():
    assert (
        chinese("WeCom error 60020: not allow to access from your ip")
        == "企业微信错误 60020: not allow to access from your ip"
    )
    assert chinese("the environment variable A_{0}\\1 is not set") == "没有设置环境变量 A_{0}\\1"
    assert chinese("Nothing that we know, at all.") == "Nothing that we know, at all."


def test_the_usual_slips_in_xiaoban_yaml_are_told_in_chinese_with_their_line():
    for text, said in [
        ("rolse: {}", "xiaoban.yaml 第 1 行：rolse: 不认识这个键。是想写 roles 吗？"),
        ("office: weixin", "只能是 'e9', 'wecom', 'dingtalk' 或 'feishu'"),
        ("roles:\n  hr: {people: 张三}", "第 2 行：roles: hr: people: 要写成列表"),
        ("roles: {hr: 张三}", "要写成键值对"),
        ("roles: {hr: {managers: 也许}}", "true 或 false"),
        ("identity: {sync_minutes: 0}", "不能小于 1"),
        ("identity: {sync_calls_per_second: 很多}", "要写成整数"),
        ("identity: {people: [{name: 张三}]}", "login: 必须填写"),
        ("identity: {e9_columns: {wecom: 工 号}}", "格式不对"),
        ("identity: {csv: 没有.csv}", "不存在"),
        ("knowledge: {synonyms: [甲]}", "至少要 2 项"),
        ("connections: {erp: {type: ftp}}", "不能是 'ftp'"),
        ("connections: {erp: {url: x}}", "必须填写"),
        ("roles:\n\thr: {}", "第 2 行：缩进不能用 Tab"),
        ("roles:\n  hr: {}\n admin: {}", "缩进没有对齐"),
        ("office: a: b", "不能有冒号"),
        ("office: 'e9", "引号没有闭合"),
        ("roles: {hr: [", "格式不对"),
        ("office: e9\noffice: e9", "第 2 行：office 在第 1 行已经写过了"),
        ("office: wecom", "所以必须设置 XIAOBAN_WECOM_CORP_ID"),
        ("# 注释".encode("gbk"), "UTF-8"),
    ]:
        Path("xiaoban.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
        code, output = run("--language", "zh", "skills")
        assert code == 1 and output.startswith("错误：") and said in output and not english_in(output), output


def test_the_flag_outranks_the_setting_and_that_the_locale():
    english, in_chinese = "Input should be a valid integer", "要写成整数"
    wrong = {"XIAOBAN_MAX_STEPS": "六"}
    assert english in run("doctor", **wrong)[1]
    assert in_chinese in run("doctor", LC_ALL="zh_CN.UTF-8", **wrong)[1]
    assert english in run("doctor", LC_ALL="zh_CN.UTF-8", XIAOBAN_LANGUAGE="en", **wrong)[1]
    Path(".env").write_text("XIAOBAN_LANGUAGE=zh\n")
    assert in_chinese in run("doctor", **wrong)[1]
    assert english in run("doctor", "--language", "en", **wrong)[1]
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "无法监听 127.0.0.1" in run("serve", "--port", str(taken.getsockname()[1]))[1]
    Path(".env").write_text("XIAOBAN_PROXIES＝1\nXIAOBAN_LANGUAGE=zh\n")
    assert run("serve") == (1, "错误：.env 第 1 行：请写成 NAME=value，等号用半角，引号要成对\n")


def test_the_doctor_puts_problems_first_in_chinese(office):
    office.set(WECOM_SECRET="mistyped")
    code, output = run("doctor", "--language", "zh")
    *lines, _, total = [line for line in output.splitlines() if not line.startswith("{")]
    order = ["故障", "注意", "跳过", "正常"]
    statuses = [line[:2] for line in lines]
    assert code == 1 and statuses == sorted(statuses, key=order.index) and set(statuses) == set(order)
    assert "企业微信" in lines[0] and "请检查 XIAOBAN_WECOM_SECRET" in lines[0] and total.startswith("共 1 项故障")
    assert [line for line in lines[1:] if english_in(line)] == []
