type: sql_pipeline
connection: e9
steps:
  # E9 works out expiry when a page is opened. Here a row counts between its own dates or, having none, in its own year.
  - id: balances
    sql: >
      SELECT t.leavename, t.granted - t.used AS remaining, t.granted, t.used,
             CASE WHEN t.minimumunit = 3 THEN '小时' WHEN t.minimumunit IN (1, 2, 4) THEN '天' END AS unit
      FROM (
        SELECT r.id, r.leavename, r.minimumunit,
               SUM(COALESCE(b.baseamount, 0) + COALESCE(b.extraamount, 0) + COALESCE(b.baseamount2, 0)
                   + COALESCE(b.extraamount2, 0) + COALESCE(b.tiaoxiuamount, 0)) AS granted,
               SUM(COALESCE(b.usedamount, 0) + COALESCE(b.usedamount2, 0)) AS used
        FROM kq_balanceofleave b
        JOIN kq_leaverules r ON r.id = b.leaverulesid
        WHERE b.resourceid = :me AND COALESCE(b.isdelete, 0) = 0
          AND r.isenable = 1 AND r.balanceenable = 1 AND COALESCE(r.isdelete, 0) = 0
          AND COALESCE(NULLIF(b.effectivedate, ''), b.belongyear) <= :today
          AND COALESCE(NULLIF(b.expirationdate, ''), b.belongyear || '-12-31') >= :today
        GROUP BY r.id, r.leavename, r.minimumunit
      ) t
      ORDER BY t.id
    empty: OA 里没有你现在可用的假期余额，如有疑问请联系人事。
show:
  step: balances
  heading: 你的假期余额（估算，不含往年结转，以OA为准）
  columns: {leavename: 假期, remaining: 剩余, granted: 总额, used: 已用, unit: 单位}
