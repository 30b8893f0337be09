# Questions that lean on the one before.
# Model-written and model-labelled, without sight of the skills' examples.
# `request: ''` accepts any words for the request, such as a row of the previous reply.
never: ['(?i)workflow_\w+|formtable\w+|requestid|\bNone\b']
cases:
  - as: employee
    turns:
      - {ask: 本月出勤情况给我瞅瞅, skill: get_attendance, args: {period: 本月}}
      - {ask: 那上个月呢, skill: get_attendance, args: {period: 上个月}}
  - as: employee
    turns:
      - {ask: 我申请过的单子列一下, skill: list_my_requests}
      - {ask: 第二条到哪了, skill: get_request_status, args: {request: ''}}
  - as: manager
    turns:
      - {ask: 看看待办, skill: list_todos}
      - {ask: 只看采购的, skill: list_todos, args: {workflow: 采购}}
  - as: manager
    turns:
      - {ask: 我的待审批, skill: list_todos}
      - {ask: 第一条同意, skill: approve_request, args: {request: ''}}
  - office: e9
    as: vp
    turns:
      - {ask: 有啥活等我批, skill: list_todos}
      - {ask: 第3条退回，预算超了, skill: reject_request, args: {request: '', comment: 预算超了}}
  - as: buyer
    turns:
      - {ask: 铝型材库存多少, skill: query_stock, args: {material: 铝型材}}
      - {ask: 深圳仓呢, skill: query_stock, args: {material: 铝型材, warehouse: 深圳仓}}
  - as: buyer
    turns:
      - {ask: 苏州仓有多少触摸屏, skill: query_stock, args: {material: 触摸屏, warehouse: 苏州仓}}
      - {ask: 开关电源呢, skill: query_stock, args: {material: 开关电源, warehouse: 苏州仓}, says: [物料：开关电源，仓库：苏州仓]}
  - office: e9
    as: employee
    turns:
      - {ask: 徐雪的座机, skill: find_person, args: {name: 徐雪}}
      - {ask: 那罗强的呢, skill: find_person, args: {name: 罗强}, says: [021-55550036]}
  - as: hr
    turns:
      - {ask: 各部门人数统计, skill: count_headcount}
      - {ask: 画个柱状图, skill: draw_chart, args: {kind: 柱状图}}
  - as: oaadmin
    turns:
      - {ask: 各类资产汇总, skill: summarize_assets}
      - {ask: 来个饼图看看, skill: draw_chart, args: {kind: 饼图}}
  - as: buyer
    turns:
      - {ask: 上海仓库存清单, skill: query_stock, args: {warehouse: 上海仓}}
      - {ask: 导成Excel给我, skill: export_table}
  - as: manager
    model: true
    turns:
      - {ask: 本月已办, skill: list_done, args: {period: 本月}}
      - {ask: 导出，文件名叫审批记录, skill: export_table, args: {title: 审批记录}}
  - as: hr
    turns:
      - {ask: 生产部名单, skill: list_department_members, args: {department: 生产部}}
      - {ask: 下一页, skill: list_department_members, args: {department: 生产部, page: 2}, says: [第 2/3 页]}
  - office: e9
    as: employee
    turns:
      - {ask: 我的年假申请走到谁那了, skill: get_request_status, args: {request: 年假}}
      - {ask: 催一下, skill: remind_approver, args: {request: ''}, says: [年假5天, 周建国]}
  - office: e9
    as: employee
    turns:
      - {ask: 10825啥情况了, skill: get_request_status, args: {request: '10825'}}
      - {ask: 审批意见呢, skill: get_approval_log, args: {request: '10825'}}
  - as: manager
    turns:
      - {ask: 今天有什么会, skill: list_meetings, args: {period: 今天}}
      - {ask: 后天呢, skill: list_meetings, args: {period: 后天}}
  - as: buyer
    turns:
      - {ask: 查订单PO100030, skill: get_order_status, args: {order_no: PO100030}}
      - {ask: PO100031呢, skill: get_order_status, args: {order_no: PO100031}}
  - as: buyer
    turns:
      - {ask: 控制板什么价, skill: get_price, args: {material: 控制板}}
      - {ask: 那库存呢, skill: query_stock, args: {material: 控制板}, says: [物料：控制板]}
  - as: oaadmin
    turns:
      - {ask: 统计本月流程发起量, skill: count_requests, args: {period: 本月}}
      - {ask: 按部门分一下, skill: count_requests, args: {period: 本月, by: 部门}}
  - office: e9
    as: buyer
    turns:
      - {ask: 库存不足的物料列一下, skill: query_stock, args: {low: true}}
      - {ask: 把这个结果邮件发给孙海峰, skill: send_mail, args: {to: 孙海峰, attach: 这个结果}}
  - as: manager  # written with sight of the examples
    turns:
      - {ask: 林晓是哪天进的公司, skill: get_hr_profile, args: {person: 林晓}}
      - {ask: 她的工位号呢, skill: get_hr_custom_fields, args: {person: 林晓}}
