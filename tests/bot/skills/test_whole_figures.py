"""Totals that stay right however a system pages, and whatever type its dates have."""

import json

import pytest
import sqlalchemy as sa

PAGE = {"properties": {"page": {"type": "integer", "default": 1}}}


def paging(desk, number, rows=37):
    """The system gives 20 rows a page, and reads the page's number with this function."""

    def answer(asked):
        start = (int(number(asked)) - 1) * 20
        return {"items": [{"n": n} for n in range(start, min(start + 20, rows))], "total": rows}

    desk.answer = answer


def listing(office, **request):
    request = {"connection": "desk", "method": "POST", "path": "/rows", "select": "items", **request}
    office.add_yaml("rows", http=request, parameters=PAGE)
    return lambda **args: office.call("employee", "rows", **args)


@pytest.mark.parametrize(
    "declared",
    [
        {"body": {"no": 1}, "pages": {"param": "no", "total": "total"}},
        {"body": {"paging": {"no": 1}}, "pages": {"param": "no"}},
        {"body": {"size": 20}, "pages": {"param": "paging.no"}},
        {"body": {"no": "{page}"}, "pages": {"total": "total"}},
        {"pages": {"param": "no", "total": "total"}},
        {"body": {"no": "{page}"}},
    ],
    ids=json.dumps,
)
def test_a_system_that_pages_through_the_body_gives_every_row(office, desk, declared):
    paging(desk, lambda asked: asked.json.get("paging", asked.json).get("no", 1))
    rows = listing(office, **declared)
    first, second = rows(), rows(page=2)
    assert first.message.startswith("共 37 条") and [row["n"] for row in first.data["rows"]] == [*range(37)]
    assert second.data == {"total": 37, "rows": [{"n": n} for n in range(20, 37)]}


def test_rows_that_cannot_be_reached_are_counted_and_said_to_be_missing(office, desk):
    paging(desk, lambda asked: 1)
    rows = listing(office, pages={"total": "total"})
    assert rows().message.startswith("共 37 条") and rows().notice == "只取了前 20 条，系统里共有 37 条。"
    assert rows(page=2).message == rows().notice


def test_a_page_that_the_system_is_not_sent_is_cut_from_its_whole_list(office, desk):
    desk.answer = lambda asked: {"items": [{"n": n} for n in range(37)]}
    assert listing(office, body={"all": True})(page=2).data["rows"][0] == {"n": 20}


MOMENTS = ["2025-02-28 23:59:59", "2025-03-01 00:00:00", "2025-03-31 00:00:00", "2025-03-31 18:30:00"]
COUNTS = {
    "at BETWEEN :period_start AND :period_end": 3,
    "at NOT BETWEEN :period_start AND :period_end": 2,
    "DATE(at) BETWEEN :period_start AND :period_end": 3,
    "at >= :period_start AND :period_end >= at": 3,
    "(:day IS NULL OR at <= :day)": 4,
    "at > :day": 1,
    "at = :day": 2,
    "at < :day": 2,
}


@pytest.mark.parametrize("engine", ["sqlite", "mariadb"])
def test_a_day_lasts_until_midnight_in_a_column_of_times(office, request, engine):
    url = request.getfixturevalue("new_mariadb")() if engine == "mariadb" else f"sqlite:///{office.folder}/shop.db"
    with sa.create_engine(url, poolclass=sa.NullPool).begin() as shop:
        shop.exec_driver_sql("CREATE TABLE sales (at DATETIME)")
        shop.execute(
            sa.text("INSERT INTO sales VALUES (:at)"), [{"at": at} for at in [*MOMENTS, "2025-04-01 00:00:00"]]
        )
    office.export(SHOP_URL=url)
    shop = {"type": "sql", "url_env": "SHOP_URL"}
    in_utc = {"times": ["period_start", "period_end"], "time_format": "%Y-%m-%d %H:%M:%S", "timezone": "UTC"}
    office.configure(connections={"shop": shop, "shop_utc": shop | in_utc})
    days = {
        "properties": {"period": {"type": "string", "format": "period"}, "day": {"type": "string", "format": "date"}}
    }
    counts = ", ".join(f"(SELECT COUNT(*) FROM sales WHERE {test}) AS n{at}" for at, test in enumerate(COUNTS))
    for name in ("shop", "shop_utc"):
        steps = [{"id": "count", "sql": f"SELECT {counts}"}]
        office.add_yaml(name, type="sql_pipeline", connection=name, parameters=days, steps=steps)

    def counted(name):
        (row,) = office.call("employee", name, period="2025-03-01/2025-03-31", day="2025-03-31").data
        return list(row.values())

    assert dict(zip(COUNTS, counted("shop"), strict=True)) == COUNTS
    assert counted("shop_utc")[0] == 3  # in Shanghai, March has the first three
