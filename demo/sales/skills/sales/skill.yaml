name: sales
type: metrics
title: 销售业绩
topic: 销售
description: 销售业绩：销售额、订单数、毛利等，可按区域、客户、产品和时间统计、排名和比较。不用于采购订单和库存。
tags: [业绩, 生意]
scope: everyone
connection: shop
table: orders
time: ordered_at
where: cancelled = 0
joins:
  customer: {table: customers, from: customer_id, to: id}
  product: {table: products, from: product_id, to: id}
measures:
  销售额: {sum: amount, unit: 元, words: [营收, 营业额, 销售收入, 成交额, 卖了, 卖得, 卖的, 买得, 买的]}
  订单数: {count: id, words: [多少单, 几单]}
  客单价: {ratio: [销售额, 订单数], unit: 元, words: [平均每单]}
  毛利: {sum: amount - cost, unit: 元, words: [毛利润, 赚了]}
  毛利率: {ratio: [毛利, 销售额], unit: "%", decimals: 1}
  销量: {sum: quantity, unit: 台, words: [销售量, 卖了多少台, 卖了几台]}
  客户数: {count_distinct: customer_id, words: [成交客户数]}
dimensions:
  区域: {column: region, words: [地区, 大区]}
  客户: {column: customer.name}
  产品: {column: product.name, words: [商品]}
  品类: {column: product.category, words: [产品线, 类别]}
  行业: {column: customer.industry}
  渠道: {column: channel}
  销售员: {column: owner_name, words: [业务员, 谁]}
rows:
  - {roles: [vp, admin]}
  - {where: "owner = :asker_login", label: 你负责的订单}
