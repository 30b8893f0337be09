# It has no scope, so nobody is offered it. It answers for query_stock while the ERP is down.
name: stock_snapshot
description: 夜间快照里的库存。
effect: read
parameters:
  properties:
    material: {type: string, title: 物料}
    warehouse: {type: string, title: 仓库}
    low: {type: boolean, title: 低于安全库存}
    page: {type: integer, default: 1}
type: sql_pipeline
connection: erp_archive
steps:
  - id: stock
    sql: >
      SELECT name, warehouse, quantity, unit, safety, idle_days, taken_at FROM stock_snapshot
      WHERE (:material IS NULL OR name LIKE :material_like ESCAPE '!' OR code = UPPER(:material))
        AND (:warehouse IS NULL OR warehouse = :warehouse)
        AND (COALESCE(:low, 0) = 0 OR quantity < safety)
      ORDER BY code, warehouse
show:
  step: stock
  heading: 库存记录共 {total} 条
  empty: 没有查到库存
  columns: {name: 物料, warehouse: 仓库, quantity: 库存, unit: 单位, safety: 安全库存, idle_days: 呆滞天数}
  as_of: taken_at
