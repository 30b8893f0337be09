# It has no scope, so only workflows use it.
name: list_open_orders
title: 未入库的采购订单
description: 还没有入库的采购订单。
effect: read
parameters: {}
http:
  connection: erp
  path: /orders
  query: {open: 1}
  select: data.items
  pages: {total: data.total}
show:
  columns: {name: 物料, warehouse: 仓库, quantity: 数量, status: 状态, reference: 来源}
retry: {attempts: 3, interval: 0.3}
fallback: never  # an old list would have a shortage ordered twice
