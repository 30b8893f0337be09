"""E9's tables of people and the organisation."""

from demo.e9.schema import table

# No skill reads these, except the mobile number. They are filled so that tests can show that they stay closed.
CREDENTIALS = "password salt oldpassword1 oldpassword2 secondarypwd tokenkey serial dactylogram assistantdactylogram"
_IDENTITY_AND_PAY = "certificatenum tempresidentnumber accountid1 accountname accumfundaccount"
_PRIVATE = (
    "birthday birthplace nativeplace homeaddress residentplace regresidentplace residentphone maritalstatus healthinfo"
    " folk policy bepartydate bememberdate mobile"
)

hrmsubcompany = table(
    "hrmsubcompany", "id", "companyid supsubcomid showorder", "subcompanyname subcompanydesc subcompanycode canceled"
)
hrmdepartment = table(
    "hrmdepartment",
    "id",
    "subcompanyid1 supdepid showorder tlevel",
    "departmentmark departmentname departmentcode canceled bmfzr",
)
hrmjobtitles = table("hrmjobtitles", "id", "jobactivityid jobdepartmentid", "jobtitlemark jobtitlename jobtitlecode")
hrmlocations = table("hrmlocations", "id", "", "locationname")
hrmresource = table(
    "hrmresource",
    "id",
    "status seclevel departmentid subcompanyid1 jobtitle joblevel managerid locationid accounttype belongto"
    " systemlanguage mobileshowtype dsporder bankid1 height weight assistantid",
    "lastname loginid workcode sex telephone email managerstr workroom companystartdate workstartdate startdate enddate"
    f" probationenddate pinyinlastname lastlogindate {CREDENTIALS} {_IDENTITY_AND_PAY} {_PRIVATE}",
    index="loginid departmentid",
)
hrmresourcemanager = table("hrmresourcemanager", "id", "seclevel status", f"loginid lastname {CREDENTIALS}")
hrmroles = table("hrmroles", "id", "type subcompanyid", "rolesmark rolesname")
hrmrolemembers = table(
    "hrmrolemembers",
    "id",
    "roleid resourcetype seclevelfrom seclevelto alllevel",
    "resourceid rolelevel jobtitlelevel subdepid",
)

cus_formdict = table("cus_formdict", "id", "type", "fieldname fieldlabel fielddbtype fieldhtmltype scope")
cus_formfield = table(
    "cus_formfield", None, "scopeid fieldid fieldorder groupid", "scope fieldlable hrm_fieldlable isuse ismand"
)
cus_selectitem = table("cus_selectitem", None, "fieldid selectvalue fieldorder cancel", "selectname")
cus_fielddata = table(
    "cus_fielddata", "seqorder", "scopeid id", "scope " + " ".join(f"field{number}" for number in range(9)), index="id"
)
