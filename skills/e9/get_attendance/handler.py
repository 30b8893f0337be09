from dataclasses import replace
from typing import Any

from bot.sdk import Context, Period, Result
from skills.e9.shared.listing import cut, listing
from skills.e9.shared.sql import Row

# Each label's column of times, and of minutes if it has one. `leaveeearly` is E9's own spelling.
_INCIDENTS = {
    "迟到": ("belate", "belatemins"),
    "严重迟到": ("gravebelate", "gravebelatemins"),
    "早退": ("leaveeearly", "leaveearlymins"),
    "严重早退": ("graveleaveearly", "graveleaveearlymins"),
    "旷工": ("absenteeism", ""),
    "漏签": ("forgotcheck", ""),
}


def handle(steps: dict[str, Any], ctx: Context, period: str, page: int) -> Result:
    days, asked = steps["days"], Period.parse(period)
    when = Period(asked.start, min(asked.end, ctx.now.date()) if days else asked.end).label
    if not days:
        return Result(f"OA 里没有你{when}的考勤记录。", {"total": 0, "rows": []})

    def total(column: str, per: int = 1) -> float:
        return round(sum(float(day.get(column) or 0) for day in days) / per, 2)

    due, attended, leave = total("workdays"), total("attendancedays"), total("leavemins", 60)
    times = {label: int(total(column)) for label, (column, _) in _INCIDENTS.items() if column in days[0]}
    parts = [f"{label} {count} 次" for label, count in times.items() if count] or ["没有异常"]
    parts += [f"请假 {leave:g} 小时"] if leave else []
    summary = f"{when}，你应出勤 {due:g} 天，实际出勤 **{attended:g}** 天，{'，'.join(parts)}"
    part = cut([{"日期": day["kqdate"], "情况": events} for day in days if (events := _events(day))], page)
    result = listing(part, part.rows, f"{summary}。涉及 {{total}} 天", summary)
    figures = {"应出勤天数": due, "实际出勤天数": attended, "请假小时": leave}
    figures |= {f"{label}次数": count for label, count in times.items()}
    return replace(result, data=result.data and result.data | figures)


def _events(day: Row) -> str:
    events = [
        label + (f" {day[minutes]} 分钟" if day.get(minutes) else "")
        for label, (times, minutes) in _INCIDENTS.items()
        if day.get(times)
    ]
    return "、".join(events + ([f"请假 {round(day['leavemins'] / 60, 2):g} 小时"] if day["leavemins"] else []))
