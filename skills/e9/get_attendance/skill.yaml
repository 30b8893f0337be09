type: sql_pipeline
connection: e9
steps:
  # E9 may hold rows for days that have not come yet. `leaveeearly` is its own spelling.
  - id: days
    sql: >
      SELECT k.kqdate, k.workdays, k.attendancedays, k.belate, k.belatemins, k.gravebelate, k.gravebelatemins,
             k.leaveeearly, k.leaveearlymins, k.graveleaveearly, k.graveleaveearlymins, k.absenteeism, k.forgotcheck,
             k.leavemins
      FROM kq_format_total k
      WHERE k.resourceid = :me AND k.kqdate >= :period_start AND k.kqdate <= :period_end AND k.kqdate <= :today
      ORDER BY k.kqdate DESC
