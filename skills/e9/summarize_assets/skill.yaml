type: sql_pipeline
connection: e9
steps:
  - id: sums
    sql: >
      SELECT y.name AS kind, t.name AS state, d.departmentname, c.stateid, SUM(COALESCE(c.capitalnum, 1)) AS pieces,
             SUM(COALESCE(c.capitalnum, 1) * COALESCE(c.startprice, 0)) AS worth
      FROM cptcapital c
      LEFT JOIN cptcapitaltype y ON y.id = c.capitaltypeid
      LEFT JOIN cptcapitalstate t ON t.id = c.stateid
      LEFT JOIN hrmdepartment d ON d.id = c.departmentid
      WHERE c.isdata = '2' AND (:everywhere = 1 OR c.departmentid IN :departments)
      GROUP BY y.name, t.name, d.departmentname, c.stateid
