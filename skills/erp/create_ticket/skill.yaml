name: create_ticket
title: 提交工单
topic: 办公
description: 提交一张服务工单，用于报修、报障或请 IT、行政处理问题。
effect: write
scope: everyone
tags: [报修, 报障, 故障, 坏了]
parameters:
  properties:
    title: {type: string, maxLength: 2000, title: 问题, description: 用本人的原话, x-sentence: true, x-ask: 哪里出了问题？说一下位置和现象。}
    priority: {type: string, title: 优先级, enum: [普通, 紧急], default: 普通}
  required: [title]
mentions: [修一下, 不能用, 连不上, 登不上, 开不了机, 不亮, 断了, 漏水, 电脑, 打印机, 网络, 空调]
examples:
  - 提个工单：<title=三楼打印机卡纸>
  - 报修：<title=会议室投影仪不亮>
  - 创建工单：<title=VPN连不上>
  - 提交工单，<title=电脑开不了机>
  - 提个<priority=紧急>工单：<title=邮箱登录不了>
  - 创建工单，内容：<title=VPN连不上>
http:
  connection: erp
  method: POST
  path: /tickets
  body: {title: "{title}", priority: "{priority}", reporter: "{asker.login}", reference: "{idempotency_key}"}
  select: data
  # The ticket desk knows no idempotency keys, so a ticket is looked up by its reference.
  existing: {path: /tickets, query: {reference: "{idempotency_key}"}, select: data.items}
show:
  heading: 工单 **{ticket_no}** 已提交：{title}
