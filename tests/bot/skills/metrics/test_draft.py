from datetime import datetime
from pathlib import Path

import sqlalchemy as sa
from click.testing import CliRunner

from bot.cli import main
from bot.config.documents import read_yaml


def new(shop, monkeypatch, options):
    monkeypatch.setenv("SHOP_URL", shop.url)
    Path("xiaoban.yaml").write_text("connections: {shop: {type: sql, url_env: SHOP_URL}}")
    return CliRunner().invoke(main, f"skills new drafted {options}")


def test_a_draft_answers_as_it_is(any_shop, monkeypatch):
    deals = sa.Table(
        "order",
        schema := sa.MetaData(),
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("update_time", sa.DateTime),
        sa.Column("SignedAt", sa.DateTime),
        sa.Column("customer_id", sa.ForeignKey(sa.Table("customers", schema, autoload_with=any_shop.engine).c.id)),
        sa.Column("amount", sa.Numeric(12, 2), comment="合同金额（元）"),
        sa.Column("group", sa.String(9), comment="事业部"),
        sa.Column("status", sa.Integer, comment="状态（0正常 1停用）"),
        sa.Column("phone", sa.String(20)),
        comment="合同表",
    )
    deals.create(any_shop.engine)
    with any_shop.engine.begin() as db:
        db.execute(deals.insert().values(SignedAt=datetime.fromisoformat("2026-10-31 12:00"), customer_id=3, amount=8))

    assert new(any_shop, monkeypatch, "--connection shop --table order").exit_code == 0
    declared = read_yaml(Path("my-skills/drafted/skill.yaml").read_text("utf-8"))
    amount, count, group = ("金额", "订单数", "group") if "sqlite" in any_shop.url else ("合同金额", "合同数", "事业部")
    assert list(declared["measures"]) == [amount, count] and declared["scope"] == ["admin"]
    assert list(declared["dimensions"]) == [group, "状态", "客户", "行业"]
    any_shop.declare(declared)
    assert any_shop.rows(f"上个月各客户各{group}的{amount}和{count}") == [("每日优选", "（空）", 8, 1)]


def test_what_is_missing_is_named(shop, monkeypatch):
    assert "has no table order" in new(shop, monkeypatch, "--connection shop --table order").output
    assert "crm is not a connection of type sql" in new(shop, monkeypatch, "--connection crm --table orders").output
    assert "both --connection and --table" in new(shop, monkeypatch, "--kind metrics").output
    assert not Path("my-skills").exists()
