type: sql_pipeline
connection: e9
steps:
  - id: log
    # Type 1 is a comment that was saved and not sent.
    sql: |
      SELECT l.nodeid, l.logtype, l.operator, l.operatortype, l.operatedate, l.operatetime, l.remark, n.nodename,
             COALESCE(h.lastname, a.lastname) AS name, p.lastname AS principal
      FROM workflow_requestlog l
      LEFT JOIN workflow_nodebase n ON n.id = l.nodeid
      LEFT JOIN hrmresource h ON h.id = l.operator AND l.operatortype = 0
      LEFT JOIN hrmresourcemanager a ON a.id = l.operator AND l.operatortype = 0
      LEFT JOIN hrmresource p ON p.id = l.agentorbyagentid AND l.agenttype = '2'
      WHERE l.requestid = :request_id AND l.logtype <> '1'
      ORDER BY l.operatedate, l.operatetime, l.logid
  - id: nodes
    sql: SELECT f.nodeid, f.notseeeachother FROM workflow_flownode f WHERE f.workflowid = :workflow_id
