type: sql_pipeline
connection: e9
steps:
  - id: counts
    # Grouped also by what decides a request's state, which the handler then names.
    sql: |
      SELECT t.{{ ident:dimension }} AS bucket, t.currentstatus, t.currentnodetype, t.status, COUNT(*) AS total
      FROM (
        SELECT r.workflowid, h.departmentid, SUBSTRING(r.createdate, 1, 7) AS createmonth, 0 AS whole,
               r.currentstatus, r.currentnodetype, CASE WHEN NULLIF(r.status, '') IS NULL THEN 0 ELSE 1 END AS status
        FROM workflow_requestbase r
        LEFT JOIN hrmresource h ON h.id = r.creater AND r.creatertype = 0
        WHERE COALESCE(r.deleted, 0) = 0 AND r.createdate BETWEEN :first_day AND :last_day
          AND r.workflowid NOT IN :closed AND (:workflow IS NULL OR r.workflowid IN :workflows)
          AND (:everywhere = 1 OR h.departmentid IN :departments)
      ) t
      GROUP BY t.{{ ident:dimension }}, t.currentstatus, t.currentnodetype, t.status
