type: sql_pipeline
connection: e9
steps:
  - id: triggers
    sql: |
      SELECT e.id, e.triggername, e.triggerfieldname FROM workflow_datainput_entry e
      WHERE e.workflowid = :workflow_id ORDER BY e.id
  - id: transfers
    when: triggers.id
    inputs: {triggers: triggers.*.id}
    sql: |
      SELECT m.entryid, m.datasourcename, f.type, f.pagefieldname
      FROM workflow_datainput_main m
      JOIN workflow_datainput_field f ON f.datainputid = m.id
      WHERE m.entryid IN :triggers
      ORDER BY m.orderid, m.id, f.id
  - id: formulas
    sql: |
      SELECT a.fieldid, a.caltype, a.attrcontent, n.nodename
      FROM workflow_nodefieldattr a
      JOIN workflow_flownode f ON f.nodeid = a.nodeid
      LEFT JOIN workflow_nodebase n ON n.id = a.nodeid
      WHERE f.workflowid = :workflow_id
      ORDER BY f.nodeorder, a.fieldid
  - id: switches
    sql: |
      SELECT v.selectfieldid, v.selectfieldvalue, v.changefieldids, n.nodename
      FROM workflow_viewattrlinkage v
      LEFT JOIN workflow_nodebase n ON n.id = v.nodeid
      WHERE v.workflowid = :workflow_id
      ORDER BY v.nodeid, v.selectfieldid
  - id: sums
    sql: SELECT d.rowcalstr, d.colcalstr, d.maincalstr FROM workflow_formdetailinfo d WHERE d.formid = :form_id
