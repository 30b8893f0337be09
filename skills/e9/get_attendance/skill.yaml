type: sql_pipeline
connection: e9
steps:
  # E9 may hold rows for days that have not come yet. The star brings the kinds of incident that this build records.
  - id: days
    sql: >
      SELECT k.workdays, k.attendancedays, k.belate, k.absenteeism, k.forgotcheck, k.leavemins, k.*
      FROM kq_format_total k
      WHERE k.resourceid = :me AND k.kqdate >= :period_start AND k.kqdate <= :period_end AND k.kqdate <= :today
      ORDER BY k.kqdate DESC
