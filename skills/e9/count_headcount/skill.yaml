type: sql_pipeline
connection: e9
steps:
  - id: counts
    sql: >
      SELECT h.departmentid, b.subcompanyname, j.jobtitlename, COUNT(*) AS people
      FROM hrmresource h
      LEFT JOIN hrmsubcompany b ON b.id = h.subcompanyid1
      LEFT JOIN hrmjobtitles j ON j.id = h.jobtitle
      WHERE h.status IN (0, 1, 2, 3) AND COALESCE(h.accounttype, 0) = 0
        AND (:everywhere = 1 OR h.departmentid IN :departments)
      GROUP BY h.departmentid, b.subcompanyname, j.jobtitlename
