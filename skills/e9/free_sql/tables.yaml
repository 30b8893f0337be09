# The tables and columns that db_query and nl_query may read: E9's own, without credential, identity, pay or private
# columns. `about` is shown by db_schema and to the model. A column that the live database lacks is left out.
# `workflow` names the column by which `closed_workflows` hides rows.
workflow_type:
  about: 流程类型、分类
  columns: id typename typedesc dsporder
workflow_base:
  about: 流程路径（定义）。workflowtype→workflow_type.id；formid→workflow_bill.id；isvalid '1'有效 '0'无效 '3'旧版本；每个版本一行，同一流程用 COALESCE(activeversionid, id) 归并
  columns: id workflowname workflowdesc workflowtype formid isbill isvalid version activeversionid versiondescription istemplate subcompanyid dsporder issavecheckform custompage
  workflow: id
workflow_nodebase:
  about: 流程节点名称。所属流程见 workflow_flownode
  columns: id nodename isstart isend isreject nodeattribute totalgroups
workflow_flownode:
  about: 节点属于哪个流程。nodetype '0'创建 '1'审批 '2'提交 '3'归档
  columns: workflowid nodeid nodetype nodeorder
  workflow: workflowid
workflow_nodelink:
  about: 节点出口、流转条件。isreject '1'退回；只看 wfrequestid 为空的行
  columns: id workflowid nodeid destnodeid linkname isreject conditioncn linkorder nodepasshour nodepassminute wfrequestid
  workflow: workflowid
workflow_nodegroup:
  about: 节点操作组
  columns: id nodeid groupname canview
workflow_groupdetail:
  about: 节点操作者规则。groupid→workflow_nodegroup.id；type 1部门 2角色 3人员 4所有人 17创建人 18创建人经理
  columns: id groupid type objid level_n level2_n signorder orders conditioncn bhxj jobobj
workflow_hrmoperator:
  about: 操作者规则指定的人。groupdetailid 是规则的 id，objid 是人的 id，都是文本
  columns: groupdetailid groupid objid orders signorder
workflow_nodeform:
  about: 字段在节点上是否显示、可编辑、必填。fieldid→workflow_billfield.id
  columns: nodeid fieldid isview isedit ismandatory
workflow_bill:
  about: 表单及其物理表名。namelabel→htmllabelinfo.indexid
  columns: id namelabel tablename detailkeyfield detailtablename formdes
workflow_billdetailtable:
  about: 表单的明细表。billid→workflow_bill.id
  columns: id billid tablename title orderid
workflow_billfield:
  about: 表单字段定义。billid→workflow_bill.id；fieldlabel→htmllabelinfo.indexid；viewtype 0主表 1明细
  columns: id billid fieldname fieldlabel fielddbtype fieldhtmltype type viewtype detailtable dsporder qfws childfieldid selectitemtype pubchoiceid
workflow_selectitem:
  about: 选择框字段的选项
  columns: id fieldid isbill selectvalue selectname listorder isdefault cancel childitemid pubid
mode_selectitempagedetail:
  about: 公共选择框的选项。mainid 是字段的 pubchoiceid
  columns: id mainid name disorder pid cancel
workflow_browserurl:
  about: 浏览按钮的取值来源。id 是字段的 type
  columns: id labelid tablename columname keycolumname fielddbtype
workflow_datainput_entry:
  about: 字段联动的触发设置
  columns: id workflowid triggername triggerfieldname type detailindex enable
  workflow: workflowid
htmllabelindex:
  about: 标签的默认文字
  columns: id indexdesc
htmllabelinfo:
  about: 字段和表单的显示名，必须加 languageid = 7
  columns: indexid labelname languageid
workflow_requestbase:
  about: 流程实例，即发起的每一条申请、单据。creater→hrmresource.id 发起人；workflowid→workflow_base.id；currentnodetype '3'已归档 '0'草稿或退回，其余审批中；排除删除用 COALESCE(deleted, 0) = 0；currentstatus 0暂停 1撤销；requestlevel 2紧急；status 不是状态码
  columns: requestid workflowid requestname requestmark creater creatertype createdate createtime lastoperator lastoperatedate lastoperatetime lastnodeid lastnodetype currentnodeid currentnodetype status requestlevel deleted currentstatus mainrequestid
  workflow: workflowid
workflow_currentoperator:
  about: 流程经手人、待办、已办、积压。userid→hrmresource.id，须加 usertype = 0 AND islasttimes = 1；isremark '0'待办 '2'已办 '4'归档 '1'转发 '8' '9'抄送；isprocessed 非空为超时；isbereject '1'被退回
  columns: id requestid workflowid workflowtype nodeid userid usertype isremark preisremark takisremark islasttimes iscomplete viewtype receivedate receivetime operatedate operatetime isbereject isprocessed agenttype agentorbyagentid groupid groupdetailid showorder
  workflow: workflowid
workflow_requestlog:
  about: 审批记录、流转日志。operator→hrmresource.id；logtype '0'批准 '2'提交 '3'退回 '7'转发 'e'强制归档 's'督办，'1'是未提交的保存
  columns: logid requestid workflowid nodeid destnodeid logtype operator operatortype operatordept operatedate operatetime agenttype agentorbyagentid
  workflow: workflowid
workflow_agent:
  about: 流程代理。beagenterid 被代理人，agenterid 代理人；agenttype '1'生效
  columns: agentid workflowid beagenterid agenterid begindate begintime enddate endtime agenttype
  workflow: workflowid
hrmresource:
  about: 员工、人员、人数。lastname 是全名；status 0试用 1正式 2临时 3试用延期 4解聘 5离职 6退休，在职为 0 到 3；统计人数加 COALESCE(accounttype, 0) = 0；departmentid→hrmdepartment.id；subcompanyid1→hrmsubcompany.id；jobtitle→hrmjobtitles.id；managerid 直接上级；companystartdate 入职日期
  columns: id lastname loginid workcode sex status seclevel departmentid subcompanyid1 jobtitle joblevel managerid managerstr assistantid locationid workroom telephone email accounttype belongto systemlanguage dsporder pinyinlastname companystartdate lastlogindate
hrmdepartment:
  about: 部门。supdepid 上级部门；canceled '1'封存
  columns: id departmentname departmentmark departmentcode subcompanyid1 supdepid canceled showorder tlevel bmfzr
hrmsubcompany:
  about: 分部、子公司
  columns: id subcompanyname subcompanydesc subcompanycode companyid supsubcomid canceled showorder
hrmjobtitles:
  about: 岗位、职位
  columns: id jobtitlename jobtitlemark jobtitlecode jobactivityid jobdepartmentid
hrmlocations:
  about: 办公地点
  columns: id locationname
hrmroles:
  about: 角色。rolesmark 是角色名称
  columns: id rolesmark rolesname type subcompanyid
hrmrolemembers:
  about: 角色成员。roleid→hrmroles.id；resourceid 是文本，resourcetype 1人员 2分部 3部门 5岗位
  columns: id roleid resourceid resourcetype rolelevel seclevelfrom seclevelto alllevel jobtitlelevel subdepid
modeinfo:
  about: 建模模块。formid→workflow_bill.id
  columns: id modename modedesc formid modetype isdelete
modetreefield:
  about: 建模应用。模块的 modetype 是它的 id
  columns: id treefieldname superfieldid isdelete
cptcapital:
  about: 资产台账、设备。只有 isdata = '2' 是实际资产；capitalnum 数量，startprice 单价；resourceid 使用人；departmentid 使用部门；stateid→cptcapitalstate.id；capitaltypeid→cptcapitaltype.id；selectdate 购置日期
  columns: id mark name capitalspec isdata datatype sptcount capitalnum frozennum startprice capitaltypeid capitalgroupid stateid resourceid departmentid blongdepartment blongsubcompany location selectdate stockindate depreyear fnamark
cptcapitalassortment:
  about: 资产组
  columns: id assortmentname assortmentmark supassortmentid supassortmentstr
cptuselog:
  about: 资产领用记录。capitalid→cptcapital.id
  columns: id capitalid usedate useresourceid usedeptid usecount usestatus
cptcapitalstate:
  about: 资产状态
  columns: id name
cptcapitaltype:
  about: 资产类型
  columns: id name
meeting:
  about: 会议。caller 召集人；address 是逗号分隔的 meetingroom.id；meetingstatus 0草稿 1待审批 2正常 3退回 4取消 5结束
  columns: id name caller contacter creater address customizeaddress begindate begintime enddate endtime repeattype cancel meetingstatus
meeting_member2:
  about: 参会人。meetingid→meeting.id；membertype 1 时 memberid 是人的 id
  columns: meetingid membertype memberid isattend
meetingroom:
  about: 会议室。status 1可用 2封存
  columns: id name subcompanyid status
kq_leaverules:
  about: 假期类型
  columns: id leavename minimumunit balanceenable isenable isdelete
