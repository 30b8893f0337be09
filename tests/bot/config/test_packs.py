"""A company's own `erp` need not meet the sample skills."""

from tests.skills.e9.test_doctor import doctor


def test_a_pack_that_is_switched_off_leaves_its_connection_and_its_names_to_the_company(office, desk):
    office.add_yaml("query_stock", http={"connection": "erp", "path": "/ours"})
    office.configure(connections={"erp": {"type": "http", "url": desk.base}}, packs={"erp": {"enabled": False}})
    catalog = office.bot.gate.catalog
    assert not catalog.broken and catalog.off["get_price"] == "the pack erp is switched off in configuration"
    assert not office.call("buyer", "get_price", material="示波器").success
    assert office.call("buyer", "query_stock").success and [asked.target for asked in desk.asked] == ["/ours"]


def test_a_pack_can_be_pointed_at_another_connection(office, desk):
    assert office.erp
    connections = office.config["connections"]
    office.add_yaml("ours", http={"connection": "erp", "path": "/ours"})
    office.configure(
        connections=connections | {"sample": connections["erp"], "erp": {"type": "http", "url": desk.base}},
        packs={"erp": {"connections": {"erp": "sample"}}},
    )
    assert office.call("buyer", "query_stock", material="示波器").data["total"] == 3
    assert office.call("buyer", "ours").success and [asked.target for asked in desk.asked] == ["/ours"]


def test_the_doctor_says_what_a_connection_switched_on_and_ends_with_what_needs_doing(office, desk):
    office.without_e9()
    office.add_yaml("ours", http={"connection": "erp", "path": "/ours"})
    office.configure(identity={}, packs={}, connections={"erp": {"type": "http", "url": desk.base}})
    office.set(COLOUR="red")
    code, lines = doctor()
    report = "\n".join(lines)
    assert code == 1 and "FAIL people nobody is on the staff list" in report and "XIAOBAN_COLOUR" in report
    assert "ok erp is used by ours" in lines
    (switched_on,) = [line for line in lines if line.startswith("warn erp")]
    assert "create_purchase_order" in switched_on and "packs: {erp: {enabled: false}}" in switched_on
    assert len([line for line in lines if "connection e9 is not configured" in line]) == 1 and len(lines) < 25
    statuses = [line.split()[0] for line in lines]
    assert statuses == sorted(statuses, key=lambda status: {"warn": 1, "FAIL": 2}.get(status, 0))
