import io
import re

import openpyxl
from playwright.sync_api import expect


def test_a_visitor_lists_approves_and_talks_in_the_group(page, launch, tmp_path):
    def say(text):
        page.get_by_label("消息").fill(text)
        page.keyboard.press("Enter")

    server, requested, errors = launch("demo", "--no-browser"), [], []
    page.on("request", lambda request: requested.append(request.url))
    page.on("pageerror", errors.append)
    page.goto(server.url)
    expect(page.locator("#people button")).to_have_count(6)
    page.screenshot(path=tmp_path / "welcome.png")

    say("我的待办")
    expect(page.locator("tbody tr").first).to_be_visible()
    say("同意第1条")
    expect(page.locator(".card")).to_be_visible()
    page.screenshot(path=tmp_path / "card.png")
    page.get_by_role("button", name="确认", exact=True).click()
    expect(page.locator(".card .outcome")).to_have_text("已完成")

    say("我的待办")
    page.get_by_role("button", name="导出成Excel").click()
    with page.expect_download() as download:
        page.locator(".file").click()
    _, *rows = openpyxl.load_workbook(io.BytesIO(download.value.path().read_bytes())).active.values
    assert len(rows) == page.locator("table").last.locator("tbody tr").count()
    say("画个饼图")
    expect(page.locator(".picture img")).to_have_js_property("naturalWidth", 1040)
    page.locator(".body", has=page.locator("table")).last.get_by_role("button", name="各渠道预览").click()
    expect(page.locator("#parts strong").first).to_be_visible()
    expect(page.locator("#parts table")).to_have_count(0)
    page.screenshot(path=tmp_path / "preview.png")
    page.get_by_role("button", name="企微机器人").click()
    expect(page.locator("#parts tbody tr")).to_have_count(len(rows))

    say("把结果发邮件给陈静")
    page.get_by_role("button", name="确认", exact=True).click()
    expect(page.locator("#messages")).to_contain_text("邮件已发给 hr@example.com")
    page.screenshot(path=tmp_path / "mail-card.png")
    page.get_by_role("button", name="演示邮箱").click()
    expect(page.locator(".card dd").first).to_have_text("hr@example.com")
    page.screenshot(path=tmp_path / "mail.png")

    page.get_by_role("button", name="项目协作群").click()
    page.get_by_role("button", name="周建国").click()
    for text in ("<img src=x>的电话", "陈静在哪个部门", "我的待办"):
        say(text)
    expect(page.locator("#messages")).to_contain_text("人力资源部")
    expect(page.locator("#messages")).to_contain_text("我私聊发给你")
    expect(page.locator("#messages :is(table, img)")).to_have_count(0)
    expect(page.locator("[data-chat=dm] i")).to_have_text("1")
    page.screenshot(path=tmp_path / "group.png")

    page.locator("[data-chat=dm]").click()
    page.locator("[data-login=buyer]").click()
    page.get_by_role("button", name="采购200台伺服电机").click()
    page.get_by_role("button", name="确认", exact=True).click()
    expect(page.locator("[data-login=vp] i")).to_have_text("1")
    page.locator("[data-login=vp]").click()
    page.get_by_role("button", name="同意", exact=True).click()
    expect(page.locator("[data-login=buyer] i")).to_be_visible()
    page.locator("[data-login=buyer]").click()
    expect(page.locator(".bubble", has_text="已创建采购订单草稿")).to_have_count(1)

    page.goto(server.url + page.get_by_role("link", name="控制台").get_attribute("href"))
    page.get_by_label("密码").fill(re.search(r"the password is (\w+)", (tmp_path / "xiaoban.log").read_text())[1])
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="总览")).to_be_visible()
    assert errors == [] and all(url.startswith(server.url) for url in requested)

    assert server.http.get("/", headers={"Host": "tunnel.example.com"}).status_code == 403
    assert server.http.post("/im/browser", content='{"id": 1, "login": "vp", "text": "x"}').status_code == 415


def test_on_a_phone_a_visitor_sees_whole_tables_switches_answers_and_sends_files(page, launch):
    def say(text):
        page.get_by_label("消息").fill(text)
        page.get_by_role("button", name="发送").click()

    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(launch("demo", "--no-browser").url)
    page.get_by_role("button", name="切换身份").click()
    page.get_by_role("button", name="赵磊").click()
    page.reload()
    expect(page.locator("#subtitle")).to_contain_text("赵磊")

    say("上海仓的库存")
    expect(page.locator("tbody tr").first).to_be_visible()
    assert page.locator("td").evaluate_all("cells => cells.every(td => td.getBoundingClientRect().right <= 360)")

    say("我要请假")
    page.locator(".question").get_by_role("button", name="事假").click()
    expect(page.locator(".mine .bubble").last).to_have_text("事假")
    expect(page.locator(".bubble").last).to_contain_text("哪天")
    say("算了")

    page.get_by_role("button", name="示例发票").click()
    page.get_by_role("button", name="移除 火车票.xml").click()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="添加文件").click()
    chooser.value.set_files({"name": "须知.txt", "mimeType": "text/plain", "buffer": "退货期是七天".encode()})
    say("")
    expect(page.locator(".sent")).to_have_text(["住宿发票.xml", "须知.txt"])
    expect(page.locator(".bubble").last).to_contain_text("424.00")
