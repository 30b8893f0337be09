type: sql_pipeline
connection: e9
steps:
  - id: modules
    sql: >
      SELECT m.modename, a.treefieldname, m.modedesc
      FROM modeinfo m
      JOIN workflow_bill b ON b.id = m.formid
      LEFT JOIN modetreefield a ON a.id = m.modetype
      WHERE COALESCE(m.isdelete, 0) = 0 AND COALESCE(a.isdelete, 0) = 0
        AND (:keyword_like IS NULL OR m.modename LIKE :keyword_like ESCAPE '!'
             OR a.treefieldname LIKE :keyword_like ESCAPE '!')
      ORDER BY m.modetype, m.id
show:
  step: modules
  heading: OA 里有 **{total}** 个建模模块，其中的数据按你在 OA 里的权限显示
  columns: {modename: 模块, treefieldname: 应用, modedesc: 说明}
