name: query_stock
title: 库存
topic: 采购
description: 按物料和仓库查 ERP 库存，含安全库存和呆滞天数。
effect: read
scope: everyone
audience: group
tags: [存货, 现货, 库存量, 缺货, 安全库存]
parameters:
  properties:
    material: {type: string, maxLength: 50, title: 物料, description: 物料名称或编码}
    warehouse: {type: string, title: 仓库, enum: [上海仓, 苏州仓, 深圳仓], x-aliases: {上海仓: [上海, 上海仓库], 苏州仓: [苏州, 苏州仓库], 深圳仓: [深圳, 深圳仓库]}}
    low: {type: boolean, title: 低于安全库存, x-words: [低于安全库存, 库存不足, 缺货, 不够]}
    page: {type: integer, minimum: 1, default: 1, title: 页码}
mentions: [呆滞, 快没了, 补货, 够用, 积压, 物料, 仓库, 很久没动, 滞销, 断货, 备货, 撑多久]
examples:
  - <material=伺服电机>的库存
  - <material=螺栓>还有多少库存
  - <material=轴承>还剩多少
  - 仓库里还有多少<material=示波器>
  - <material=控制板>有现货吗
  - 上海仓的库存
  - 哪些物料低于安全库存
  - 查库存
  - <material=电缆>还有多少
  - <warehouse=苏州仓>有多少<material=电缆>
  - <material=电缆>在<warehouse=深圳仓>有多少
  - <material=电缆>各仓的库存
  - <material=电缆>的安全库存
  - <material=电缆>的库存够不够用
  - <material=电缆>呆滞了多少天
  - 物料<material=M001>的库存
  - 哪些<low=缺货>的
  - <material=电缆>还有吗
  - 所有物料的库存
http:
  connection: erp
  path: /stock
  select: data.items
  pages: {total: data.total}
show:
  heading: 库存记录共 {total} 条
  empty: 没有查到库存
  columns: {name: 物料, warehouse: 仓库, quantity: 库存, unit: 单位, safety: 安全库存, idle_days: 呆滞天数}
retry: {attempts: 3, interval: 0.3}
rate: {calls: 20, seconds: 1}
cache: 10
fallback: {snapshot: stock_snapshot}
