# Schedules, tasks and workflows, and sentences that only look like a question or an order.
# Model-written and model-labelled, with sight of the skills' examples.
never: ['(?i)workflow_\w+|formtable\w+|requestid|\bNone\b']
as: manager
cases:
  - {ask: 以后每周五下午五点给我发一下已办, skill: schedule_report, args: {when: 每周五, what: 已办}}
  - {as: buyer, ask: 工作日早上八点半把苏州仓的库存推送给我, skill: schedule_report, args: {when: 八点半, what: 苏州仓}}
  - {ask: 看看我都订阅了些啥, skill: list_schedules}
  - {ask: 不用再每天给我发库存了, skill: cancel_schedule, args: {which: 库存}, error: not_found}
  - {ask: 看下我的后台任务, skill: list_tasks}
  - {model: true, ask: 后台任务现在啥情况, skill: list_tasks}
  - {ask: 帮我终止任务, skill: cancel_task, error: not_found}
  - {ask: 麻烦把待办通知开启一下, skill: watch_todos}
  - {ask: 给我做一份OA简报, skill: weekly_oa_digest}
  - {as: buyer, ask: 帮忙检查一下库存风险, skill: stock_risk_check}
  - {as: buyer, ask: 先试运行一下库存风险检查, skill: try_workflow, args: {name: 库存风险检查}}
  - {as: oaadmin, ask: 麻烦给这个工单分类：邮箱登不上, skill: triage_ticket, args: {title: 邮箱登不上}}
  - {ask: 发邮件给a@example.com，内容：你好, skill: send_mail, args: {to: a@example.com, text: 你好}}
  - {office: e9, ask: 给赵磊和林晓发邮件，内容：下午开会, skill: send_mail, args: {to: 赵磊和林晓, text: 下午开会}}
  - {as: buyer, ask: 采购2个轴承, skill: create_purchase_order, args: {material: 轴承, quantity: 2}, error: invalid_arguments, says: [深沟球轴承]}
  - {as: oaadmin, ask: 我的电脑, skill: list_assets, args: {keyword: 电脑}}
  - {ask: 林晓退回的流程, offered: search_requests}
  - {ask: 帮我打卡, offered: get_attendance}
  - {ask: 安排明天的会议, offered: list_meetings}
  - {ask: 研发中心的负责人是谁, skill: list_department_members, args: {department: 研发中心, job: 经理}}
  - {ask: 呆滞物料, offered: query_stock}
  - {ask: 班车到哪了}
  - {as: buyer, ask: 打车多少钱, skill: search_knowledge}
