name: settle
description: 月末结算
type: workflow
effect: write
scope: everyone
examples: [运行月末结算]
steps:
  - {id: before, skill: balance}
  - {id: consent, approval: manager, show: {余额: "{{ before.output.message }}"}}
  - {id: paid, skill: pay, args: {amount: 7}}
  - {id: tell, deliver: "结算完毕：{{ before.output.message }}"}
