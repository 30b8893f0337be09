type: sql_pipeline
connection: e9
steps:
  - id: fields
    sql: >
      SELECT d.id, d.fieldname, d.fieldlabel, d.fieldhtmltype, d.type, d.fielddbtype, f.scopeid, f.fieldlable,
             f.hrm_fieldlable
      FROM cus_formfield f
      JOIN cus_formdict d ON d.id = f.fieldid
      WHERE f.scope = 'HrmCustomFieldByInfoType' AND f.isuse = '1' AND f.scopeid IN :scopes
      ORDER BY f.scopeid, f.fieldorder, d.id
    empty: OA 里没有启用人事自定义字段。
  - id: options
    inputs: {fields: fields.*.id}
    sql: SELECT o.fieldid, o.selectvalue, o.selectname FROM cus_selectitem o WHERE o.fieldid IN :fields
  - id: stored
    sql: >
      SELECT * FROM cus_fielddata
      WHERE scope = 'HrmCustomFieldByInfoType' AND id = :person_id AND scopeid IN :scopes
      ORDER BY seqorder
