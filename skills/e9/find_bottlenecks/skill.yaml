type: sql_pipeline
connection: e9
steps:
  # One of these three finds rows, as :grouping says. Times are text in E9, so the handler does the subtraction.
  - id: decisions
    # Without a log row, someone else in the group acted, and operatedate is only when this person looked.
    sql: |
      SELECT o.workflowid, n.nodename, o.receivedate AS fromdate, o.receivetime AS fromtime,
             o.operatedate AS todate, o.operatetime AS totime
      FROM workflow_currentoperator o
      JOIN workflow_requestbase r ON r.requestid = o.requestid
      JOIN workflow_flownode f ON f.nodeid = o.nodeid AND f.workflowid = o.workflowid AND f.nodetype IN ('1', '2')
      JOIN workflow_nodebase n ON n.id = o.nodeid
      WHERE :grouping = 'node' AND o.usertype = 0 AND o.isremark = '2' AND COALESCE(o.preisremark, '0') IN ('0', '5', '7')
        AND o.operatedate BETWEEN :first_day AND :last_day AND COALESCE(r.deleted, 0) = 0
        AND r.workflowid NOT IN :closed AND (:workflow IS NULL OR r.workflowid IN :workflows)
        AND EXISTS (
          SELECT 1 FROM workflow_requestlog l
          WHERE l.requestid = o.requestid AND l.nodeid = o.nodeid AND l.operator = o.userid AND l.logtype IN ('0', '2', '3')
        )
      LIMIT :most
  - id: archived
    sql: |
      SELECT r.workflowid, r.createdate AS fromdate, r.createtime AS fromtime,
             r.lastoperatedate AS todate, r.lastoperatetime AS totime
      FROM workflow_requestbase r
      WHERE :grouping = 'workflow' AND r.currentnodetype = '3' AND r.lastoperatedate BETWEEN :first_day AND :last_day
        AND COALESCE(r.deleted, 0) = 0 AND r.workflowid NOT IN :closed
        AND (:workflow IS NULL OR r.workflowid IN :workflows)
      LIMIT :most
  - id: backlog
    sql: |
      SELECT h.lastname, d.departmentname, h.status, COUNT(*) AS waiting, MIN(o.receivedate) AS oldest
      FROM workflow_currentoperator o
      JOIN workflow_requestbase r ON r.requestid = o.requestid
      JOIN workflow_base w ON w.id = r.workflowid
      JOIN hrmresource h ON h.id = o.userid
      LEFT JOIN hrmdepartment d ON d.id = h.departmentid
      WHERE :grouping = 'person' AND o.usertype = 0 AND o.islasttimes = 1 AND o.isremark IN ('0', '5', '7')
        AND COALESCE(o.takisremark, 0) = 0 AND o.receivedate BETWEEN :first_day AND :last_day
        AND r.currentnodetype IN ('1', '2') AND COALESCE(r.deleted, 0) = 0 AND COALESCE(r.currentstatus, -1) = -1
        AND w.isvalid IN ('1', '3') AND r.workflowid NOT IN :closed
        AND (:workflow IS NULL OR r.workflowid IN :workflows)
      GROUP BY h.id, h.lastname, d.departmentname, h.status
      ORDER BY COUNT(*) DESC, MIN(o.receivedate), h.id
