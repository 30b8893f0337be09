import os

from playwright.sync_api import expect

from demo.loopback import serving


def test_an_operator_works_through_the_console_under_its_security_policy(office, operator, page, tmp_path):
    assert office.erp
    buyer = office.person("buyer")
    buyer.clicks(buyer.says("运行库存风险检查").card, "确认")
    buyer.says("答错了")
    url = office.resources.enter_context(serving(office.client.application))
    complaints, requested = [], []
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    page.on("request", lambda request: requested.append(request.url))

    page.goto(f"{url}/admin/")
    page.get_by_label("密码").fill(os.environ["XIAOBAN_ADMIN_PASSWORD"])
    page.keyboard.press("Enter")
    expect(page.locator("#turns b")).to_have_text("1")
    columns = page.get_by_role("img", name="对话量").locator("rect")
    assert sorted(columns.evaluate_all("all => all.map(each => each.getBBox().height)"))[-2:] == [0, 40]
    page.screenshot(path=tmp_path / "overview.png")

    page.get_by_role("link", name="待处理").click()
    page.get_by_label("以后该怎么答").fill("先说缺几种")
    page.get_by_role("button", name="采纳").click()
    expect(page.locator("main")).to_contain_text("没有需要人处理的事")

    page.get_by_role("link", name="任务", exact=True).click()
    page.get_by_role("link", name="库存风险检查").click()
    expect(page.locator("#diagram .running > .box:only-child b")).to_have_text("补货清单")
    page.get_by_role("button", name="重放").click()
    expect(page.locator("#replay")).to_contain_text("会发出确认卡片")
    page.screenshot(path=tmp_path / "task.png")

    page.get_by_role("link", name="审计日志").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="导出搜索结果").click()
    assert download.value.suggested_filename.endswith(".xlsx")
    assert complaints == [] and all(each.startswith(url) for each in requested)
