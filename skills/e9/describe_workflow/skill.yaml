type: sql_pipeline
connection: e9
steps:
  - id: nodes
    empty: 这个流程还没有设置节点。
    sql: |
      SELECT n.id, n.nodename, f.nodetype
      FROM workflow_flownode f
      JOIN workflow_nodebase n ON n.id = f.nodeid
      WHERE f.workflowid = :workflow_id
      ORDER BY f.nodeorder, f.nodetype, n.id
  - id: rules
    inputs: {nodes: nodes.*.id}
    sql: |
      SELECT g.nodeid, d.id, d.type, d.objid, d.jobobj, d.signorder, d.conditioncn
      FROM workflow_nodegroup g
      JOIN workflow_groupdetail d ON d.groupid = g.id
      WHERE g.nodeid IN :nodes
      ORDER BY g.id, d.id
  - id: people
    when: rules.id
    inputs: {rules: rules.*.id}
    sql: SELECT p.groupdetailid, p.objid FROM workflow_hrmoperator p WHERE p.groupdetailid IN :rules
  - id: exits
    # A row with wfrequestid is one request's own copy.
    sql: |
      SELECT l.nodeid, l.destnodeid, l.linkname, l.isreject, l.conditioncn
      FROM workflow_nodelink l
      WHERE l.workflowid = :workflow_id AND COALESCE(l.wfrequestid, 0) = 0
      ORDER BY CASE WHEN l.isreject = '1' THEN 1 ELSE 0 END, l.linkorder, l.id
