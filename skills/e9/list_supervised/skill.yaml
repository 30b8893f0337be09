type: sql_pipeline
connection: e9
steps:
  - id: requests
    # Those for which E9 has worked out that the asker is a supervisor, and those that they have supervised.
    sql: |
      SELECT r.requestid, r.requestname, r.status, r.currentstatus, r.currentnodetype, n.nodename,
             COALESCE(h.lastname, a.lastname) AS creator
      FROM (
        SELECT s.requestid FROM workflow_superviseoperator s WHERE s.userid = :me AND s.usertype = 0
        UNION
        SELECT l.requestid FROM workflow_requestlog l WHERE l.operator = :me AND l.operatortype = 0 AND l.logtype = 's'
      ) mine
      JOIN workflow_requestbase r ON r.requestid = mine.requestid
      JOIN workflow_base w ON w.id = r.workflowid
      LEFT JOIN workflow_nodebase n ON n.id = r.currentnodeid
      LEFT JOIN hrmresource h ON h.id = r.creater AND r.creatertype = 0
      LEFT JOIN hrmresourcemanager a ON a.id = r.creater AND r.creatertype = 0
      WHERE r.currentnodetype <> '3' AND COALESCE(r.deleted, 0) = 0 AND COALESCE(r.currentstatus, -1) <> 1
        AND w.isvalid IN ('1', '3') AND r.workflowid NOT IN :closed
        AND (:workflow IS NULL OR r.workflowid IN :workflows)
      ORDER BY r.createdate, r.createtime, r.requestid
