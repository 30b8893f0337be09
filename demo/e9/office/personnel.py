"""HR files, the site's own HR fields, and roles of every kind."""

import random
from datetime import date, timedelta

from demo.e9 import hrm
from demo.e9.organisation import CAST, Staff
from demo.e9.rows import Row, Rows

HR_SCOPE = "HrmCustomFieldByInfoType"
BASIC, PERSONAL, WORK = -1, 1, 3

_PUBLIC, _SECRET, _NOT_FOR_JUNIORS = 1, 2, 3  # who may see a mobile number
_MOBILES = {"vp": _NOT_FOR_JUNIORS, "buyer": _SECRET, "oaadmin": None}

# The number in its column's name, scope, label, control, type. Column field1 is left free for an id on a chat platform.
_FIELDS = [
    (0, BASIC, "工位号", "1", 1),
    (2, BASIC, "~`~`7 用工形式`~`8 Employment`~`~", "5", 1),
    (3, PERSONAL, "紧急联系人", "1", 1),
    (4, PERSONAL, "工服尺码", "5", 1),
    (5, WORK, "入职导师", "3", 1),
    (6, WORK, "已签保密协议", "4", 1),
    (7, WORK, "岗位工资", "1", 3),
]
_OPTIONS = {2: {0: "全日制", 1: "劳务派遣", 3: "实习"}, 4: {0: "S", 1: "M", 2: "L", 3: "XL"}}
_RETIRED_FIELD = 8


def add_files(rows: Rows, rng: random.Random, staff: Staff, today: date) -> None:
    for name in ("上海张江园区", "苏州工业园区"):
        rows.add(hrm.hrmlocations, locationname=name)
    for person in (*staff.everyone, staff.leaver):
        settled = person["loginid"] in CAST or person["seclevel"] >= 50 or person is staff.leaver
        joined = today - timedelta(days=rng.randrange(500 if settled else 10, 3000))
        renewed = joined + timedelta(days=(today - joined).days // 1095 * 1095)
        confirmed = joined + timedelta(days=90)
        person |= _sensitive(person["id"]) | {
            "status": 0 if confirmed > today else person["status"],
            "sex": rng.choice("01"),
            "joblevel": person["seclevel"] // 10 + rng.randrange(1, 4),
            "dsporder": person["id"],
            "accounttype": rng.choice([0, None]),
            "locationid": person["subcompanyid1"],
            "workroom": f"{'AB'[person['subcompanyid1'] - 1]}座{person['departmentid'] // 3 + 2}楼",
            "companystartdate": str(joined),
            "workstartdate": str(joined - timedelta(days=rng.randrange(3000))),
            "probationenddate": str(confirmed),
            "startdate": str(renewed),
            "enddate": str(renewed + timedelta(days=1094)),
            "mobileshowtype": _MOBILES.get(person["loginid"], _PUBLIC),
        }
    # The manager also holds a post in another department, for which E9 gives him a second account.
    main, unit = staff.by_login["manager"], staff.heads["测试部"]["departmentid"]
    second = {"loginid": None, "workcode": None, "accounttype": 1, "belongto": main["id"], "departmentid": unit}
    rows.add(hrm.hrmresource, **main | second | {"id": staff.everyone[-1]["id"] + 1})


def _sensitive(number: int) -> Row:
    marked = (
        f"{hrm.CREDENTIALS} certificatenum tempresidentnumber accountid1 accountname accumfundaccount birthplace"
        " nativeplace homeaddress residentplace regresidentplace residentphone folk policy"
    )
    return {column: f"FAKE-{column}-{number}" for column in marked.split()} | {
        "mobile": f"1000000{number:04}",  # no Chinese mobile number begins with 100
        **dict.fromkeys(("birthday", "bepartydate", "bememberdate"), "1900-01-01"),
        **dict.fromkeys(("maritalstatus", "healthinfo"), "0"),
        **dict.fromkeys(("bankid1", "height", "weight"), 1),
    }


def add_custom_fields(rows: Rows, rng: random.Random, staff: Staff) -> None:
    for number, scope, label, control, kind in (*_FIELDS, (_RETIRED_FIELD, BASIC, "旧考勤卡号", "1", 1)):
        definition = {"fieldname": f"field{number}", "fieldlabel": label, "fieldhtmltype": control, "type": kind}
        field = rows.add(hrm.cus_formdict, scope=HR_SCOPE, fielddbtype="varchar(200)", **definition)["id"]
        place = {"scope": HR_SCOPE, "scopeid": scope, "fieldorder": number, "isuse": "01"[number != _RETIRED_FIELD]}
        rows.add(hrm.cus_formfield, fieldid=field, fieldlable=label, **place)
        for value, name in _OPTIONS.get(number, {}).items():
            rows.add(hrm.cus_selectitem, fieldid=field, selectvalue=value, selectname=name, fieldorder=value)
    for person in staff.everyone:
        number = person["id"]
        if number % 9 == 0 and person["loginid"] not in CAST:
            continue  # not everyone has rows here
        mentor, pay = str(person["managerid"] or ""), str(person["seclevel"] * 400 + 8888)
        values = {
            BASIC: {"field0": f"W-{number:03}", "field2": rng.choice("00000013"), "field8": f"K{number}"},
            PERSONAL: {"field3": f"家属 1000001{number:04}", "field4": rng.choice("0123")},
            WORK: {"field5": mentor, "field6": "1", "field7": pay},
        }
        for scope, filled in values.items():
            rows.add(hrm.cus_fielddata, scope=HR_SCOPE, scopeid=scope, id=number, **filled)
    # A document's fields share the table, under an id that is also a person's.
    rows.add(hrm.cus_fielddata, scope="DocCustomFieldBySecCategory", scopeid=BASIC, id=2, field0="受控文件")


def add_roles(rows: Rows, staff: Staff) -> dict[str, int]:
    """Roles given by job title, by branch and to named people. Returns their ids."""
    manager, factory = staff.by_login["manager"], staff.heads["生产部"]["subcompanyid1"]
    members = {
        "部门负责人": [{"resourcetype": 5, "resourceid": manager["jobtitle"], "jobtitlelevel": "1"}],
        "工厂管理层": [{"resourcetype": 2, "resourceid": factory, "seclevelfrom": 50, "seclevelto": 100}],
        "合同管理员": [
            {"resourcetype": 1, "resourceid": staff.by_login["buyer"]["id"]},
            {"resourcetype": 1, "resourceid": staff.heads["财务部"]["id"]},
            {"resourcetype": 1, "resourceid": staff.leaver["id"]},
            {"resourcetype": 1, "resourceid": manager["id"], "rolelevel": "0"},
        ],
    }
    ids = {name: rows.add(hrm.hrmroles, rolesmark=name, rolesname=name)["id"] for name in members}
    for name, rules in members.items():
        for rule in rules:
            stored = {"rolelevel": "2"} | rule | {"resourceid": str(rule["resourceid"])}
            rows.add(hrm.hrmrolemembers, roleid=ids[name], **stored)
    return ids
