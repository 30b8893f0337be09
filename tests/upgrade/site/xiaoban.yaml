identity:
  people:
    - {login: lin, name: 林晓, manager: wang}
    - {login: wang, name: 王总}
approvals:
  rules:
    - {skill: pay, amount: {field: amount, above: 1000}, approvers: manager}
