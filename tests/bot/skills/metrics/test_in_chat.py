"""The demo's sales skill in the whole bot."""

import shutil

import pytest
import sqlalchemy as sa

from demo.sales import data
from tests.standins.model import calls, says


@pytest.fixture
def sales(office):
    """A function that gives one figure from the sales database."""
    engine = sa.create_engine(f"sqlite:///{office.folder / 'sales.db'}", poolclass=sa.NullPool)
    data.generate(engine, count=400)
    shutil.copytree(data.SKILLS, office.folder / "skills", dirs_exist_ok=True)
    office.export(SHOP_URL=str(engine.url))
    office.configure(connections={"shop": {"type": "sql", "url_env": "SHOP_URL"}})

    def total(where):
        with engine.connect() as db:
            return f"{db.scalar(sa.text(f'SELECT SUM(amount) FROM orders WHERE NOT cancelled AND {where}')):,.2f}"

    return total


def test_a_conversation_with_no_model(office, sales):
    vp = office.person("vp")
    assert sales("region = '华北区'") in vp.says("各区域销售额").text
    assert sales("product_id = 1") in vp.says("按产品呢").text
    assert sales("product_id = 1 AND region = '华南区'") in vp.says("只看华南").text
    assert "共 8 行" in vp.says("导出").text
    assert "是指哪一个" in vp.says("远川的营收是多少").text
    assert "客户是" in vp.says("2").text
    assert sales("owner = 'employee'") in office.person("employee").says("销售额有多少").text
    assert "昨天的销售额" in vp.says("每天早上9点把昨天的销售额发给我").card.text


def test_a_model_picks_names_where_the_words_are_too_strange(office, sales):
    office.model.will(calls("sales", measures="营收", filters={"区域": "华东"}), says("[[1]]"))
    reply = office.person("vp").says("江浙沪那一片的销售额").text
    assert sales("region = '华东区'") in reply and "区域是华东区" in reply


def test_a_column_that_the_database_lacks_switches_the_skill_off(office, sales):
    declared = office.folder / "skills" / "sales" / "skill.yaml"
    declared.write_text(declared.read_text("utf-8").replace("customer.industry", "customer.trade"), "utf-8")
    assert office.bot.gate.catalog.off["sales"].endswith("customers.trade")


def test_a_figure_is_watched_as_it_was_asked_for(office, sales):
    vp = office.person("vp")
    vp.says("华南各产品的营收")
    card = vp.says("低于10万就告诉我").text
    assert "华南各产品的营收" in card and "销售额低于100,000" in card and "视觉相机 销售额" in card
    for sentence, expected in [
        ("毛利率低于20%就告诉我", "毛利率低于20"),
        ("今年销售额同比下降超过10%告诉我", "同比低于-10"),
        ("2001年销售额低于100告诉我", "销售额 0（已经如此"),
    ]:
        assert expected in vp.says(sentence).text.replace("\\", "")
    assert "没有可以比较的百分比" in vp.says("销售额低于80%告诉我").text
    assert "去年同期" in vp.says("今年卖得比去年同期好吗").text
