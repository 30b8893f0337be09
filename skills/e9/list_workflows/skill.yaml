name: list_workflows
title: 流程目录
topic: 申请
description: 列出 OA 里有哪些种类的流程，及其分类和版本。
effect: read
scope: everyone
audience: group
connections: [e9]
tags: [流程清单, 流程类型, 流程分类, 工作流]
parameters:
  properties:
    keyword: {type: string, maxLength: 50, title: 关键词, description: 流程或分类名称里的词}
    disabled: {type: boolean, title: 只看停用的, x-words: [停用, 已停用, 无效, 禁用]}
    page: {type: integer, minimum: 1, maximum: 10000, default: 1, title: 页码}
mentions: [能办哪些, 启用, 模板, 种类, 该走哪个, 走什么流程, 入口, 线上办]
examples:
  - OA里有哪些流程
  - 公司有哪些流程
  - 流程目录
  - 流程清单
  - 可以发起哪些流程
  - 一共有多少种流程
  - <keyword=人事>类有哪些流程
  - <keyword=财务>分类下的流程
  - 流程目录里有没有<keyword=用车>
  - <keyword=费用报销>有几个版本
  - 我能发起哪些流程
  - 所有的工作流有哪些

type: sql_pipeline
connection: e9
steps:
  - id: workflows
    sql: |
      SELECT w.id, w.workflowname AS name, t.typename, COALESCE(w.version, 1) AS version, f.versions
      FROM workflow_base w
      JOIN (
        SELECT COALESCE(NULLIF(v.activeversionid, 0), v.id) AS family, COUNT(*) AS versions
        FROM workflow_base v GROUP BY COALESCE(NULLIF(v.activeversionid, 0), v.id)
      ) f ON f.family = COALESCE(NULLIF(w.activeversionid, 0), w.id)
      LEFT JOIN workflow_type t ON t.id = w.workflowtype
      WHERE COALESCE(w.istemplate, '0') <> '1' AND w.isvalid = CASE WHEN :disabled = 1 THEN '0' ELSE '1' END
        AND w.id NOT IN :closed
        AND (:keyword IS NULL OR w.workflowname LIKE :name ESCAPE '!' OR t.typename LIKE :keyword_like ESCAPE '!')
      ORDER BY t.dsporder, t.id, w.dsporder, w.id
