name: triage_ticket
title: 工单分类和解答
description: 给一张新工单分类，并把知识库里相关的文章发给提交人。不用于提交工单。
scope: [admin]
topic: 管理
tags: [工单分类, 工单分诊]
parameters:
  properties:
    title: {type: string, maxLength: 200, title: 问题}
  required: [title]
examples:
  - 给工单分类：<title=VPN连不上>
  - 工单分诊：<title=三楼打印机卡纸>
type: workflow
triggers: [{event: ticket}]
steps:
  - {id: guess, title: 按关键词初判, skill: guess_ticket_category, args: {title: "{{ args.title }}"}}
  - id: sorted
    title: 分类
    model: Classify this service ticket, and give a few Chinese keywords for searching the company's guides. {{ args.title }}
    output:
      type: object
      properties:
        category: {enum: [网络, 账号, 设备, 软件, 行政, 其他]}
        keywords: {type: string, minLength: 1, maxLength: 60}
      required: [category, keywords]
    otherwise: {category: "{{ guess.output.data }}", keywords: "{{ args.title }}"}
  - id: articles
    title: 查知识库
    skill: search_knowledge
    args: {query: "{{ sorted.output.data.keywords }}"}
    repair: false
    on_failure: skip
  - id: answer
    title: 答复提交人
    deliver: |
      工单“{{ args.title }}”已归到{{ sorted.output.data.category }}类。

      {{ articles.output.success and "这些内容也许能帮上忙：" or "" }}

      {{ articles.output.message }}
    to: {person: "{{ event.reporter | default('') }}"}
