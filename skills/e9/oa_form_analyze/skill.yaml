type: sql_pipeline
connection: e9
steps:
  - id: form
    # With no request this finds nothing, and the steps after it are skipped.
    sql: |
      SELECT b.tablename, COALESCE(NULLIF(b.detailkeyfield, ''), 'mainid') AS detailkey
      FROM workflow_bill b WHERE b.id = :form_id AND :request_id > 0
  - id: main
    when: form.tablename
    inputs: {table: form.tablename}
    sql: SELECT * FROM {{ ident:table }} m WHERE m.requestid = :request_id
  - id: tables
    when: main.id
    sql: |
      SELECT d.tablename FROM workflow_billdetailtable d WHERE d.billid = :form_id AND LOWER(d.tablename) IN :shown
      UNION
      SELECT b.detailtablename FROM workflow_bill b WHERE b.id = :form_id AND LOWER(b.detailtablename) IN :shown
  - id: details
    for_each: tables
    inputs: {table: tables.tablename, key: form.detailkey, main_id: main.id}
    sql: SELECT * FROM {{ ident:table }} d WHERE d.{{ ident:key }} = :main_id ORDER BY d.id
