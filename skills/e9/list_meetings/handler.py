from datetime import date, datetime, timedelta

from bot.sdk import Context, Period, Result, e9_fields
from skills.e9.shared.paging import fetch
from skills.e9.shared.sql import Row, query
from skills.office.shared.listing import cut, listing

_DAYS_AHEAD = 7
_SEALED = "2"  # meetingroom.status
_WANTED_FOR = timedelta(hours=1)

# A row with a repeattype is only the pattern from which E9 makes the single meetings.
_HELD = """
COALESCE(m.cancel, '0') <> '1' AND COALESCE(m.repeattype, 0) = 0
AND m.begindate <= :last_day AND m.enddate >= :first_day
"""
_TIMES = "m.address, m.begindate, m.begintime, m.enddate, m.endtime"
# meetingstatus: 1 awaiting approval, 2 booked, 5 ended
_MINE = f"""
FROM meeting m
LEFT JOIN hrmresource h ON h.id = m.caller
WHERE m.meetingstatus IN (2, 5) AND {_HELD} AND (
  m.caller = :me OR m.contacter = :me
  OR m.id IN (SELECT p.meetingid FROM meeting_member2 p WHERE p.membertype = 1 AND p.memberid = :me)
  OR m.hrmmembers LIKE :alone OR m.hrmmembers LIKE :leading OR m.hrmmembers LIKE :inside OR m.hrmmembers LIKE :ending)
"""
_BOOKINGS = (
    f"SELECT {_TIMES} FROM meeting m WHERE m.meetingstatus IN (1, 2) AND {_HELD} ORDER BY m.begindate, m.begintime"
)
_ROOMS = """
SELECT r.id, r.name, r.status, b.subcompanyname
FROM meetingroom r
LEFT JOIN hrmsubcompany b ON b.id = r.subcompanyid
ORDER BY r.id
"""


def handle(ctx: Context, rooms: bool, page: int, period: str = "", at: str = "") -> Result:
    today, moment = ctx.now.date(), datetime.fromisoformat(at) if at else None
    days = Period(moment.date(), moment.date()) if moment else Period.parse(period) if period else None
    if rooms and moment:
        return _free_rooms(ctx, moment, page)
    if rooms:
        return _room_plan(ctx, days or Period(today, today), page)
    return _my_meetings(ctx, days or Period(today, today + timedelta(days=_DAYS_AHEAD)), page)


def _my_meetings(ctx: Context, days: Period, page: int) -> Result:
    columns = f"m.name, m.customizeaddress, h.lastname, {_TIMES}"
    me = ctx.asker.employee_id  # the list is long text, which SQL Server can match but cannot join to commas
    listed = {"alone": f"{me}", "leading": f"{me},%", "inside": f"%,{me},%", "ending": f"%,{me}"}
    found = fetch(ctx, columns, _MINE, "m.begindate, m.begintime, m.id", page, **listed, **_bound(days))
    rooms = {str(room["id"]): room["name"] for room in query(ctx, _ROOMS)}
    shown = [
        {
            "会议": row["name"],
            "时间": _span(row),
            "地点": "、".join(
                filter(None, [*map(rooms.get, e9_fields.items(row["address"])), row["customizeaddress"]])
            ),
            "召集人": row["lastname"] or "",
        }
        for row in found.rows
    ]
    return listing(found, shown, "你有 {total} 个会议", "你没有会议", filters=[days.label])


def _room_plan(ctx: Context, days: Period, page: int) -> Result:
    """Shows when each room is taken, and never by whom or for what."""
    part = cut(_rooms(ctx, days), page)
    one_day = str(days.start) if days.start == days.end else ""
    shown = [
        _place(room) | {"已占用": "、".join(_span(booking, one_day) for booking in room["bookings"]) or "无，一直空闲"}
        for room in part.rows
    ]
    return listing(part, shown, "{total} 间会议室的占用情况", "OA 里没有开放的会议室", filters=[days.label])


def _free_rooms(ctx: Context, start: datetime, page: int) -> Result:
    end = start + _WANTED_FOR

    def clashes(booking: Row) -> bool:
        begins, ends = (f"{booking[f'{side}date']} {_clock(booking, side)}" for side in ("begin", "end"))
        return begins < f"{end:%Y-%m-%d %H:%M}" and ends > f"{start:%Y-%m-%d %H:%M}"

    rooms = _rooms(ctx, Period(start.date(), end.date()))
    part = cut([room for room in rooms if not any(map(clashes, room["bookings"]))], page)
    when = f"{start.month}月{start.day}日 {start:%H:%M}–{end:%H:%M}"
    shown = [_place(room) for room in part.rows]
    return listing(
        part, shown, "有 {total} 间会议室空闲", "没有空闲的会议室", filters=[when], note="预订请到 OA 里办理。"
    )


def _rooms(ctx: Context, days: Period) -> list[Row]:
    in_use = [room for room in query(ctx, _ROOMS) if str(room["status"]) != _SEALED]
    rooms: dict[str, Row] = {str(room["id"]): room | {"bookings": []} for room in in_use}
    for booking in query(ctx, _BOOKINGS, **_bound(days)):
        for room in rooms.keys() & e9_fields.items(booking["address"]):
            rooms[room]["bookings"].append(booking)
    return list(rooms.values())


def _place(room: Row) -> Row:
    return {"会议室": room["name"], "分部": room["subcompanyname"] or ""}


def _bound(days: Period) -> dict[str, str]:
    return {"first_day": str(days.start), "last_day": str(days.end)}


def _clock(meeting: Row, side: str) -> str:
    return str(meeting[f"{side}time"] or {"begin": "00:00", "end": "23:59"}[side])[:5]


def _span(meeting: Row, known_day: str = "") -> str:
    """12月3日 周四 09:30–10:30. A day is left out where the reader knows it already."""

    def side(name: str, known: str) -> str:
        if meeting[f"{name}date"] == known:
            return _clock(meeting, name)
        day = date.fromisoformat(meeting[f"{name}date"])
        return f"{day.month}月{day.day}日 周{'一二三四五六日'[day.weekday()]} {_clock(meeting, name)}"

    return f"{side('begin', known_day)}–{side('end', meeting['begindate'])}"
