"""The list of purchase orders."""

from demo.erp.api import Erp


def numbers(office, login="buyer", **args):
    result = office.call(login, "list_orders", **args)
    assert result.success, result.message
    return [row["订单号"] for row in result.data["rows"]]


def stored(office, test):
    with office.erp.database.connect() as db:
        return db.exec_driver_sql(f"SELECT order_no FROM orders WHERE {test} ORDER BY id DESC").scalars().all()


def test_buyers_and_the_vp_list_orders_by_state_material_and_period(office):
    with office.erp.database.begin() as db:
        db.exec_driver_sql("UPDATE orders SET ordered_on = '2020-09-30', buyer = 'vp' WHERE id IN (20, 30)")
    for args, test in (
        ({}, "1"),
        ({"status": "已发货"}, "status = 30"),
        ({"open": True, "warehouse": "苏州仓"}, "status < 40 AND warehouse = 'SZ'"),
        ({"unshipped": True, "open": False}, "status < 30"),
        ({"material": "轴承"}, "name LIKE '%轴承'"),
        ({"period": "2020年9月"}, "id IN (20, 30)"),
        ({"mine": True}, "id NOT IN (20, 30)"),
    ):
        assert numbers(office, **args) == stored(office, test) != []
    assert numbers(office, "vp", mine=True) == ["PO100030", "PO100020"]
    for login in ("employee", "manager", "hr"):
        assert office.call(login, "list_orders").error_code == "forbidden"


def test_a_kept_demo_gains_order_dates(office):
    with office.erp.database.begin() as db:
        db.exec_driver_sql("ALTER TABLE orders DROP COLUMN ordered_on")
        db.exec_driver_sql("UPDATE orders SET updated_at = '2020-08-31 16:30:00' WHERE id = 20")
    Erp(office.erp.database)
    assert numbers(office, period="2020年9月") == ["PO100020"]


def test_a_lists_amounts_have_separators_and_its_data_stays_numbers(office):
    assert office.erp
    orders = office.call("buyer", "list_orders", material="伺服电机")
    assert "| 120,000 |" in orders.message and orders.data["rows"][0]["金额（元）"] == 120000
    assert "采购订单" in office.person("buyer").says("这个月下了几个采购单").text
