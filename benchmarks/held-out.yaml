# Held-out questions for Xiaoban. Model-written and model-labelled, without sight of the skills' descriptions,
# tags or examples, and without running the bot.
# Text arguments give the shortest part that must occur. `request: ''` stands for a row of the previous reply.
# Questions that are not plain have `model: true`, with `offered` where no single call is the right one.
as: employee
cases:
  # Plain
  - {as: vp, ask: 还有多少单子等着我签, skill: list_todos}
  - {as: buyer, ask: 我的代办, skill: list_todos}
  - {as: hr, ask: 刚开完会，帮忙瞧瞧OA里有没有需要我处理的哈, skill: list_todos}
  - {as: manager, ask: 有没有报销在等我审, skill: list_todos, args: {workflow: 报销}}
  - {as: employee, ask: 工作联系单的待办给我列下, skill: list_todos, args: {workflow: 工作联系单}}
  - {as: vp, ask: 哪些待办已经逾期了？, skill: list_todos, args: {overdue: true}}
  - {as: employee, ask: 打回来要我重新处理的有哪几条, skill: list_todos, args: {returned: true}}
  - {as: manager, ask: 昨天新来的待办, skill: list_todos, args: {period: 昨天}}
  - {as: hr, ask: 近三天收到的请假待审批, skill: list_todos, args: {workflow: 请假, period: 近3天}}
  - {as: buyer, ask: 超期没处理的采购申请，快, skill: list_todos, args: {workflow: 采购, overdue: true}}
  - {as: vp, ask: 这礼拜我处理过哪些单子, skill: list_done, args: {period: 本周}}
  - {as: manager, ask: 上个月我批掉的请假, skill: list_done, args: {workflow: 请假, period: 上个月}}
  - {as: buyer, ask: 已办事项, skill: list_done}
  - {as: hr, ask: 我经手的流程里已经办结的, skill: list_done, args: {finished: true}}
  - {as: buyer, ask: 我的请求, skill: list_my_requests}
  - {as: employee, ask: 我自己提的单子哪些还在审批中, skill: list_my_requests, args: {state: 审批中}}
  - {as: employee, ask: 今年下半年我申请过的出差, skill: list_my_requests, args: {workflow: 出差, period: 今年下半年}}
  - {as: employee, ask: 我撤销过的申请能列一下吗, skill: list_my_requests, args: {state: 已撤销}}
  - {as: employee, ask: 上周我发起了啥, skill: list_my_requests, args: {period: 上周}}
  - {as: vp, ask: 谁给我抄送东西了, skill: list_cc}
  - {as: employee, ask: 抄送里还没看的, skill: list_cc, args: {unread: true}}
  - {as: manager, ask: 本月抄给我的技术方案评审, skill: list_cc, args: {workflow: 技术方案评审, period: 本月}}
  - {as: manager, ask: 何超最近三十天发起的流程, skill: search_requests, args: {creator: 何超, period: 最近30天}}
  - {as: manager, ask: 搜流程 测试服务器, skill: search_requests, args: {keyword: 测试服务器}}
  - {as: vp, ask: 赵磊提的合同评审帮我找出来, skill: search_requests, args: {creator: 赵磊, workflow: 合同评审}}
  - {as: employee, ask: 有个标题里写着能耗看板的单子，帮我搜搜, skill: search_requests, args: {keyword: 能耗看板}}
  - {as: employee, ask: 报销单咋还没动静，谁压着呢, skill: get_request_status, args: {request: 报销}}
  - {as: employee, ask: 我昨天提的请假领导批了吗, skill: get_request_status, args: {request: 请假}}
  - {as: manager, ask: 查进度 10814, skill: get_request_status, args: {request: '10814'}}
  - {as: buyer, ask: 远航物流的合同走完了吗, skill: get_request_status, args: {request: 远航物流}}
  - {as: employee, ask: 不好意思打扰下，我申请VPN的那个流程现在是什么状态？, skill: get_request_status, args: {request: VPN}}
  - {as: employee, ask: １０８２４到哪个节点了, skill: get_request_status, args: {request: '10824'}}
  - {as: employee, ask: 办公用品那笔停了几天了, skill: get_request_status, args: {request: 办公用品}}
  - {as: employee, ask: 我的出差申请各级领导都怎么批示的, skill: get_approval_log, args: {request: 出差}}
  - {as: manager, ask: 调一下10811的审批记录, skill: get_approval_log, args: {request: '10811'}}
  - {as: buyer, ask: 恒通能源那单大家签了什么意见, skill: get_approval_log, args: {request: 恒通能源}}
  - {as: employee, ask: 用车申请表上都有哪些项, skill: oa_form_analyze, args: {workflow: 用车}}
  - {as: manager, ask: 打开10831的表单内容看看, skill: oa_form_analyze, args: {request: '10831'}}
  - {as: oaadmin, ask: 费用报销主表和明细表的字段类型, skill: oa_form_analyze, args: {workflow: 报销}}
  - {as: hr, ask: 系统里一共有哪几种审批流程, skill: list_workflows}
  - {as: oaadmin, ask: 禁用掉的流程清单, skill: list_workflows, args: {disabled: true}}
  - {as: employee, ask: 请假的审批路线是怎样的, skill: describe_workflow, args: {workflow: 请假}}
  - {as: employee, ask: 印章使用申请提交以后都要过谁, skill: describe_workflow, args: {workflow: 印章}}
  - {as: oaadmin, ask: 系统权限申请各节点的操作者, skill: describe_workflow, args: {workflow: 系统权限}}
  - {as: oaadmin, ask: 请假申请有没有设联动, skill: list_field_linkages, args: {workflow: 请假}}
  - {as: oaadmin, ask: 报销单里哪些字段是公式自动算的, skill: list_field_linkages, args: {workflow: 报销}}
  - {as: oaadmin, ask: 督办列表, skill: list_supervised}
  - {as: vp, ask: 归我督办的那几个单子都咋样了, skill: list_supervised}
  - {as: oaadmin, ask: 今年上半年全公司各流程的发起量, skill: count_requests, args: {period: 今年上半年}}
  - {as: hr, ask: 生产部上个月总共提了多少张请假单, skill: count_requests, args: {department: 生产部, workflow: 请假, period: 上个月}}
  - {as: oaadmin, ask: 采购申请按状态统计个数, skill: count_requests, args: {workflow: 采购, by: 状态}}
  - {as: oaadmin, ask: 审批瓶颈在哪, skill: find_bottlenecks}
  - {as: hr, ask: 按人看下审批积压情况, skill: find_bottlenecks, args: {by: 人员}}
  - {as: oaadmin, ask: 本季度合同评审每个节点平均要多久, skill: find_bottlenecks, args: {workflow: 合同评审, period: 本季度}}
  - {as: employee, ask: 想报销，帮我开个单, skill: create_workflow, args: {workflow: 报销}}
  - {as: manager, ask: 发起出差申请, skill: create_workflow, args: {workflow: 出差}}
  - {as: hr, ask: 麻烦给我填个外出登记, skill: create_workflow, args: {workflow: 外出登记}}
  - {as: hr, ask: 胡芳那个病假给她过了吧, skill: approve_request, args: {request: 胡芳}}
  - {as: vp, ask: 同意１０７８０, skill: approve_request, args: {request: '10780'}}
  - {as: manager, ask: 批了曹俊杰的单子，备注：用完及时归还, skill: approve_request, args: {request: 曹俊杰, comment: 用完及时归还}}
  - {as: manager, ask: 吕平的权限申请打回，请写明用途, skill: reject_request, args: {request: 吕平, comment: 写明用途}}
  - {as: vp, ask: 10727不同意，退回, skill: reject_request, args: {request: '10727'}}
  - {as: employee, ask: 请假一直没人批，替我催催, skill: remind_approver, args: {request: 请假}}
  - {as: employee, ask: 10827催一下，就说月底要还信用卡, skill: remind_approver, args: {request: '10827', note: 月底要还信用卡}}
  - {as: buyer, ask: 提醒下审批人赶紧处理远航物流那单, skill: remind_approver, args: {request: 远航物流}}
  - {as: buyer, ask: 孙海峰的联系方式, skill: find_person, args: {name: 孙海峰}}
  - {as: employee, ask: 朱志强是谁啊, skill: find_person, args: {name: 朱志强}}
  - {as: manager, ask: 何丽华手机号给一个, skill: find_person, args: {name: 何丽华}}
  - {as: hr, ask: 张俊杰是做什么岗位的？, skill: find_person, args: {name: 张俊杰}}
  - {as: employee, ask: 麻烦帮我查下程杰的办公电话，谢谢～, skill: find_person, args: {name: 程杰}}
  - {as: vp, ask: 马子涵归谁管, skill: find_person, args: {name: 马子涵}}
  - {as: buyer, ask: 公司有叫梁超的吗, skill: find_person, args: {name: 梁超}}
  - {as: buyer, ask: 我是哪天进公司的, skill: get_hr_profile}
  - {as: manager, ask: 调一下林晓的员工档案, skill: get_hr_profile, args: {person: 林晓}}
  - {as: hr, ask: 吴敏的人事信息, skill: get_hr_profile, args: {person: 吴敏}}
  - {as: hr, ask: 林晓档案的扩展字段有哪些值, skill: get_hr_custom_fields, args: {person: 林晓}}
  - {as: manager, ask: 看下我的人事自定义字段, skill: get_hr_custom_fields}
  - {as: buyer, ask: 信息部有哪些同事, skill: list_department_members, args: {department: 信息部}}
  - {as: vp, ask: 把质量部的人列出来, skill: list_department_members, args: {department: 质量部}}
  - {as: employee, ask: 财务部的会计都是谁, skill: list_department_members, args: {department: 财务部, job: 会计}}
  - {as: hr, ask: 公司都有哪些部门, skill: get_org_tree}
  - {as: employee, ask: 研发中心的下级部门, skill: get_org_tree, args: {department: 研发中心}}
  - {as: vp, ask: 在职总人数, skill: count_headcount}
  - {as: manager, ask: 硬件研发部现在多少号人, skill: count_headcount, args: {department: 硬件研发部}}
  - {as: hr, ask: 每个分部各有几个人, skill: count_headcount, args: {by: 分部}}
  - {as: hr, ask: 赵磊被分配了什么角色, skill: list_roles, args: {person: 赵磊}}
  - {as: oaadmin, ask: 谁有OA管理员角色, skill: list_roles, args: {role: OA管理员}}
  - {as: hr, ask: 年假余额查一下, skill: get_leave_balance}
  - {as: employee, ask: 我还能休几天？, skill: get_leave_balance}
  - {as: vp, ask: 我的年休假用完了没有, skill: get_leave_balance}
  - {as: manager, ask: 想出去玩，先看看我剩多少假, skill: get_leave_balance}
  - {as: manager, ask: 我的考勤, skill: get_attendance}
  - {as: employee, ask: 上个月我有没有漏打卡, skill: get_attendance, args: {period: 上个月}}
  - {as: hr, ask: 今天我几点签到的, skill: get_attendance, args: {period: 今天}}
  - {as: buyer, ask: 这周有迟到早退吗我, skill: get_attendance, args: {period: 本周}}
  - {as: manager, ask: 登记在我头上的设备有啥, skill: list_assets}
  - {as: oaadmin, ask: 测试部的资产清单, skill: list_assets, args: {department: 测试部}}
  - {as: oaadmin, ask: 哪些资产正在维修, skill: list_assets, args: {state: 维修}}
  - {as: oaadmin, ask: 按状态统计资产数量和金额, skill: summarize_assets, args: {by: 状态}}
  - {as: hr, ask: 生产部资产总值, skill: summarize_assets, args: {department: 生产部}}
  - {as: oaadmin, ask: 列一下表单建模的模块, skill: list_modules}
  - {as: vp, ask: 有没有合同相关的模块, skill: list_modules, args: {keyword: 合同}}
  - {as: employee, ask: 车辆台账里都有啥车, skill: query_module_data, args: {module: 车辆}}
  - {as: vp, ask: 查销售合同台账，江南智造的, skill: query_module_data, args: {module: 销售合同, keyword: 江南智造}}
  - {as: buyer, ask: 本月录进采购合同台账的数据, skill: query_module_data, args: {module: 采购合同, period: 本月}}
  - {as: vp, ask: 今天要开几个会, skill: list_meetings, args: {period: 今天}}
  - {as: employee, ask: 下周一我有啥会要参加, skill: list_meetings, args: {period: 下周一}}
  - {as: manager, ask: 明天哪间会议室没人用, skill: list_meetings, args: {period: 明天, rooms: true}}
  - {as: employee, ask: 文档中心搜下编码规范, skill: search_documents, args: {keyword: 编码规范}}
  - {as: buyer, ask: 张宇写的文档有哪些, skill: search_documents, args: {author: 张宇}}
  - {as: hr, ask: 上个月新建的文档, skill: search_documents, args: {period: 上个月}}
  - {as: oaadmin, ask: 看下workflow_requestbase的表结构, skill: db_schema, args: {args: workflow_requestbase}}
  - {as: oaadmin, ask: 跑下这条SQL：SELECT workflowname FROM workflow_base, skill: db_query, args: {args: workflow_base}}
  - {as: oaadmin, ask: 直接去数据库里查，没填邮箱的账号有多少, skill: nl_query, args: {args: 邮箱}}
  - {as: buyer, ask: 深沟球轴承库里还有几个, skill: query_stock, args: {material: 深沟球轴承}}
  - {as: vp, ask: 深圳仓的温度传感器剩多少了, skill: query_stock, args: {material: 温度传感器, warehouse: 深圳仓}}
  - {as: employee, ask: 仓库还有示波器没, skill: query_stock, args: {material: 示波器}}
  - {as: buyer, ask: 啥东西快断货了, skill: query_stock, args: {low: true}}
  - {as: buyer, ask: 苏州库存不足的料拉一下, skill: query_stock, args: {warehouse: 苏州仓, low: true}}
  - {as: buyer, ask: 六角螺栓Ｍ８ 库存, skill: query_stock, args: {material: 六角螺栓}}
  - {as: manager, ask: 产线在催，麻烦看下屏蔽电缆上海仓还有多少米, skill: query_stock, args: {material: 屏蔽电缆, warehouse: 上海仓}}
  - {as: buyer, ask: 圆锥滚子轴承单价, skill: get_price, args: {material: 圆锥滚子轴承}}
  - {as: vp, ask: 咱们伺服电机采购价是多少来着, skill: get_price, args: {material: 伺服电机}}
  - {as: buyer, ask: PO100037, skill: get_order_status, args: {order_no: PO100037}}
  - {as: vp, ask: PO100012这批货入库了吗, skill: get_order_status, args: {order_no: PO100012}}
  - {as: buyer, ask: 订单po100029的快递单号给我, skill: get_order_status, args: {order_no: '100029'}}
  - {as: buyer, ask: 给深圳仓订两百件控制板, skill: create_purchase_order, args: {material: 控制板, quantity: 200, warehouse: 深圳仓}}
  - {as: buyer, ask: 建个采购订单，包装纸箱３０００个, skill: create_purchase_order, args: {material: 包装纸箱, quantity: 3000}}
  - {as: hr, ask: 我显示器不亮了，帮忙报个修, skill: create_ticket, args: {title: 显示器}}
  - {as: manager, ask: 开工单，测试机房断网，紧急！, skill: create_ticket, args: {title: 断网, priority: 紧急}}
  - {as: buyer, ask: 小办你有哪些功能, skill: show_help}
  - {as: vp, ask: 第一次用，我可以问你点啥, skill: show_help}
  - {as: employee, ask: 出差餐补一天多少钱, skill: search_knowledge, args: {query: 餐补}}
  - {as: manager, ask: 试用期一般多长时间, skill: search_knowledge, args: {query: 试用期}}
  - {as: employee, ask: OA密码忘了咋办, skill: search_knowledge, args: {query: 密码}}
  - {as: vp, ask: 帮我算 12800×3－4599, skill: calculate, args: {expression: '12800'}}
  - {as: oaadmin, ask: 共享的交换文件夹里有什么文件, skill: read_table_file, args: {listing: true}}
  - {as: oaadmin, ask: 打开 供应商报价.csv 看看内容, skill: read_table_file, args: {name: 供应商报价}}
  - {as: hr, ask: 写封邮件给林晓，告诉她在职证明开好了, skill: send_mail, args: {to: 林晓, text: 在职证明}}
  - {as: vp, ask: 邮件发buyer@example.com，标题：补货提醒，内容：本周内完成, skill: send_mail, args: {to: buyer@example.com, subject: 补货提醒, text: 本周内完成}}
  # Multi-turn
  - as: vp
    turns:
      - {ask: 这个月我审批过的, skill: list_done, args: {period: 本月}}
      - {ask: 上个月的呢, skill: list_done, args: {period: 上个月}}
  - as: buyer
    turns:
      - {ask: 我发起的流程都有啥, skill: list_my_requests}
      - {ask: 第一个现在谁在批, skill: get_request_status, args: {request: ''}}
  - as: manager
    turns:
      - {ask: 待我处理的流程, skill: list_todos}
      - {ask: 超时的呢, skill: list_todos, args: {overdue: true}}
  - as: hr
    turns:
      - {ask: 还有要审的没, skill: list_todos}
      - {ask: 第二个批了吧, skill: approve_request, args: {request: ''}}
  - as: buyer
    turns:
      - {ask: 查待办, skill: list_todos}
      - {ask: 把第一条驳回，数量不对, skill: reject_request, args: {request: '', comment: 数量不对}}
  - as: buyer
    turns:
      - {ask: 开关电源的库存情况, skill: query_stock, args: {material: 开关电源}}
      - {ask: 只要苏州的, skill: query_stock, args: {material: 开关电源, warehouse: 苏州仓}}
  - as: vp
    turns:
      - {ask: 上海仓伺服电机有几台, skill: query_stock, args: {material: 伺服电机, warehouse: 上海仓}}
      - {ask: 换成示波器看看, skill: query_stock, args: {material: 示波器, warehouse: 上海仓}}
  - as: manager
    turns:
      - {ask: 邓芳在哪个部门, skill: find_person, args: {name: 邓芳}}
      - {ask: 刘涛呢？, skill: find_person, args: {name: 刘涛}}
  - as: oaadmin
    turns:
      - {ask: 今年每个月的流程数量, skill: count_requests, args: {period: 今年, by: 月份}}
      - {ask: 做成折线图, skill: draw_chart, args: {kind: 折线图}}
  - as: vp
    turns:
      - {ask: 营销中心有多少员工, skill: count_headcount, args: {department: 营销中心}}
      - {ask: 给我出个图, skill: draw_chart}
  - as: hr
    turns:
      - {ask: 行政部花名册, skill: list_department_members, args: {department: 行政部}}
      - {ask: 能弄成表格文件发我吗, skill: export_table}
  - as: oaadmin
    turns:
      - {ask: 报废的资产有哪些, skill: list_assets, args: {state: 报废}}
      - {ask: 下载xlsx, skill: export_table}
  - as: buyer
    turns:
      - {ask: 全部库存看一下, skill: query_stock}
      - {ask: 还有呢，往后翻, skill: query_stock, args: {page: 2}}
  - as: buyer
    turns:
      - {ask: 10808审到哪一步, skill: get_request_status, args: {request: '10808'}}
      - {ask: 太慢了，帮我催催, skill: remind_approver, args: {request: '10808'}}
  - as: manager
    turns:
      - {ask: 要我审的用车申请, skill: list_todos, args: {workflow: 用车}}
      - {ask: 第１条具体填了什么, skill: oa_form_analyze, args: {request: ''}}
  - as: employee
    turns:
      - {ask: 我上周的出勤, skill: get_attendance, args: {period: 上周}}
      - {ask: 这周呢, skill: get_attendance, args: {period: 本周}}
  - as: hr
    turns:
      - {ask: 采购部有几个人, skill: count_headcount, args: {department: 采购部}}
      - {ask: 都是谁, skill: list_department_members, args: {department: 采购部}}
  - as: vp
    turns:
      - {ask: 触摸屏现在库存多少, skill: query_stock, args: {material: 触摸屏}}
      - {ask: 它多少钱一件, skill: get_price, args: {material: 触摸屏}}
  - as: employee
    turns:
      - {ask: 出差申请的审批节点, skill: describe_workflow, args: {workflow: 出差}}
      - {ask: 那用车的呢, skill: describe_workflow, args: {workflow: 用车}}
  - as: manager
    turns:
      - {ask: 本周会议列一下, skill: list_meetings, args: {period: 本周}}
      - {ask: 结果发邮件给林晓, skill: send_mail, args: {to: 林晓, with_result: true}}
  # Not plain
  - {as: vp, model: true, ask: 报销以外的待办列一下, offered: list_todos}
  - {as: manager, model: true, ask: 马子涵的先放着，其他人的待办给我看, offered: list_todos}
  - {as: employee, model: true, ask: 除了草稿我还提过啥, offered: list_my_requests}
  - {as: buyer, model: true, ask: 缺货的物料，深圳仓不算, offered: query_stock}
  - {as: hr, model: true, ask: 不含生产部公司有多少人, offered: count_headcount}
  - {as: manager, model: true, ask: 我批过的单子里不是请假的, offered: list_done}
  - {as: employee, model: true, ask: 我不是要请假，就看看还剩几天, skill: get_leave_balance}
  - {as: vp, model: true, ask: 高强的报销暂时不要退回}
  - {as: buyer, model: true, ask: 伺服电机先不下单了}
  - {as: employee, model: true, ask: 明天有啥会？还有我报销批了没, offered: list_meetings}
  - {as: manager, model: true, ask: 待办和待阅一起给我, offered: list_todos}
  - {as: buyer, model: true, ask: 查下铝型材、屏蔽电缆各剩多少, offered: query_stock}
  - {as: employee, model: true, ask: 上个月考勤和假期余额都发我下, offered: get_attendance}
  - {as: manager, model: true, ask: 10828同意，10822退回, offered: approve_request}
  - {as: employee, model: true, ask: 找到林晓的上级，再告诉我他的电话, offered: find_person}
  - {as: hr, model: true, ask: 三天以上的请假待办, offered: list_todos}
  - {as: employee, model: true, ask: 我报销过的单子里金额最大的是哪张, offered: list_my_requests}
  - {as: buyer, model: true, ask: 库存少于一百的物料有哪些, offered: query_stock}
  - {as: vp, model: true, ask: 销售合同台账里五十万以上还在履行的, offered: query_module_data}
  - {as: hr, model: true, ask: 测试部工龄满五年的人, offered: list_department_members}
  - {as: manager, model: true, ask: 林晓上个月迟到几回, offered: get_attendance}
  - {as: employee, model: true, ask: 我这个月迟到是不是比上个月少, offered: get_attendance}
  - {as: hr, model: true, ask: 软件研发部比硬件研发部多几个人, offered: count_headcount}
  - {as: buyer, model: true, ask: 控制板和触摸屏哪个贵, offered: get_price}
  - {as: oaadmin, model: true, ask: 请假和出差哪个批得快, offered: find_bottlenecks}
  - {as: vp, model: true, ask: 伺服电机现有库存按采购价值多少钱, offered: query_stock}
  - {as: employee, model: true, ask: 下周二到周四去深圳见客户，坐高铁，出差单帮我弄一下, offered: create_workflow}
  - {as: vp, model: true, ask: 在吗}
  - {as: hr, model: true, ask: 辛苦了小办，下班吧}
  - {as: employee, model: true, ask: 你是真人还是机器人}
  - {as: buyer, model: true, ask: 天天盘库存盘得我头大}
  - {as: manager, model: true, ask: 推荐部周末看的电影}
  - {as: employee, model: true, ask: 把“请查收附件”翻成英文}
  - {as: employee, model: true, ask: 请病假要交医院证明不, offered: search_knowledge}
  - {as: buyer, model: true, ask: 考勤迟到多久会扣钱, offered: search_knowledge}
  - {as: employee, model: true, ask: 报销最晚得在多少天内提交, offered: search_knowledge}
  - {as: manager, model: true, ask: 怎么设置审批代理人, offered: search_knowledge}
  - {as: employee, model: true, ask: 抄送和转发有啥区别, offered: search_knowledge}
  - {as: buyer, model: true, ask: 新供应商下单前要准备什么材料, offered: search_knowledge}
  - {as: hr, model: true, ask: 会议室预订了要怎么取消, offered: search_knowledge}
