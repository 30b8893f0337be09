# It has no scope, so nobody is offered it. It answers for get_order_status when the ERP is down or has purged the order.
name: archived_order
description: 归档库里的订单。
effect: read
parameters:
  properties:
    order_no: {type: string, title: 订单号}
type: sql_pipeline
connection: erp_archive
steps:
  - id: order
    sql: >
      SELECT name, quantity, warehouse, status, carrier, tracking_no, taken_at
      FROM order_archive WHERE order_no = UPPER(:order_no)
    empty: 归档里也没有这张订单。
show:
  step: order
  heading: 订单 {order_no}
  columns: {name: 物料, quantity: 数量, warehouse: 仓库, status: 状态, carrier: 承运商, tracking_no: 运单号}
  as_of: taken_at
