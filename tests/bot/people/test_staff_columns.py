"""The columns of the staff file, as offices name them."""

import pytest

from adapters.errors import ConfigError
from bot.people.identity import TurnedAwayError


@pytest.mark.parametrize(
    ("heading", "stays", "left"),
    [
        ("是否在职", "是", "否"),
        ("在职状态 *", "试用", "已离职"),
        ("员工状态", "休假中", "停用"),
        ("是否离职", "否", "Y"),
        ("离职日期", "2999/1/1", "2024年5月6日"),
        ("Is Active", "TRUE", "0"),
    ],
)
def test_a_leaver_is_turned_away_however_the_staff_file_says_it(office, heading, stays, left):
    office.without_e9()
    staff = f"账号,姓名,婚姻状态,{heading}\nan,小安,否,{stays}\nbo,小波,已婚,{left}\ncai,小蔡,,\n"
    (office.folder / "people.csv").write_text(staff, "utf-8")
    office.configure(identity={"csv": "people.csv"})
    assert [office.bot.identity.by_login(login).name for login in ("an", "cai")] == ["小安", "小蔡"]
    with pytest.raises(TurnedAwayError, match="离职"):
        office.bot.identity.by_login("bo")


@pytest.mark.parametrize(("heading", "cause"), [("actve", r"Did you mean active\?"), ("是否在职", "是否在职: 待定")])
def test_a_staff_column_that_cannot_be_understood_stops_start_up(office, heading, cause):
    (office.folder / "people.csv").write_text(f"账号,姓名,{heading}\nan,小安,待定\n", "utf-8")
    office.configure(identity={"csv": "people.csv"})
    with pytest.raises(ConfigError, match=f"people.csv, line 2: .*{cause}"):
        office.work()
