type: sql_pipeline
connection: e9
steps:
  - id: file
    sql: >
      SELECT h.workcode, h.status, h.joblevel, h.workroom, h.companystartdate, h.workstartdate, h.probationenddate,
             h.startdate, h.enddate, b.subcompanyname, l.locationname, m.lastname AS manager
      FROM hrmresource h
      LEFT JOIN hrmsubcompany b ON b.id = h.subcompanyid1
      LEFT JOIN hrmlocations l ON l.id = h.locationid
      LEFT JOIN hrmresource m ON m.id = h.managerid
      WHERE h.id = :person_id
  - id: reports
    sql: >
      SELECT COUNT(*) AS total FROM hrmresource h
      WHERE h.managerid = :person_id AND h.status IN (0, 1, 2, 3) AND COALESCE(h.accounttype, 0) = 0
