"""One SELECT over open tables, or a refusal that says why.

The checks give the reasons. What makes it safe is the rewrite: each table becomes a subquery of its open columns, so
no alias, star or nesting can reach another, whatever the checks overlook.
"""

from collections.abc import Mapping

import sqlglot
from sqlglot import exp

from bot.sdk import SkillError, escape
from skills.e9.free_sql.tables import OpenTable

LONGEST = 8000

_SYNTAX = """
Select Union Intersect Except Subquery With CTE From Join Where Group Having Order Ordered Limit LimitOptions Fetch
Offset Distinct Table TableAlias Alias Column Identifier Star Literal National Null Boolean Paren Tuple Var Interval
DataType DataTypeParam Window WindowSpec And Or Not EQ NEQ GT GTE LT LTE Is In Between Like Escape Exists Any All
Add Sub Mul Div IntDiv Mod Neg DPipe Case If NullSafeEQ NullSafeNEQ Glob Collate Filter Rollup AtTimeZone
"""
_FUNCTIONS = """
Count Sum Avg Min Max GroupConcat RowNumber Rank DenseRank Lag Lead Coalesce Nullif Cast TryCast Convert Abs Round Ceil
Floor Greatest Least Length Lower Upper Trim Substring Left Right Concat Replace StrPosition CurrentDate
Date DateAdd DateSub DateDiff TimestampDiff Year Month Day Quarter Extract TimeToStr StrToDate StrToTime ToChar
CurrentTimestamp TsOrDsToDate TsOrDsToTimestamp TimeStrToTime CurrentTime Time Timestamp TimestampAdd UnixToTime
Hour Minute Second Week WeekOfYear DayOfWeek DayOfMonth DayOfYear LastDay DateTrunc AddMonths MonthsBetween
Ntile FirstValue LastValue PercentRank Stddev StddevPop StddevSamp Pow Sqrt Sign Trunc ToNumber NumberToStr
ConcatWs FindInSet SubstringIndex Stuff Reverse DecodeCase Nvl2
"""
_ALLOWED = {*_SYNTAX.split(), *_FUNCTIONS.split()}
_UNKNOWN_TO_SQLGLOT = """
date time datetime strftime julianday unixepoch total now curdate sysdate adddate subdate timediff weekday yearweek
unix_timestamp time_to_sec sec_to_time field
"""
_TABLE_PARTS = {"this", "alias"}
_CTE_PREFIX = "xb_cte_"


class BadSqlError(SkillError):
    def __init__(self, reason: str) -> None:
        super().__init__(escape(reason), "invalid_sql")
        self.reason = reason


def guarded(sql: str, dialect: str, tables: Mapping[str, OpenTable], most_rows: int) -> str:
    """The statement to run in place of `sql`."""
    if len(sql) > LONGEST:
        raise BadSqlError(f"SQL 太长了，最多 {LONGEST} 个字符。")
    try:
        query = _parsed(sql, dialect)
        for node in query.walk():
            _check_node(node)
        _confine(query, tables)
        return _limited(query, most_rows).sql(dialect, comments=False)
    except RecursionError:
        raise BadSqlError("SQL 嵌套得太深了。") from None
    except sqlglot.errors.SqlglotError as error:
        raise BadSqlError(f"这不是能执行的 SELECT 语句：{str(error).splitlines()[0][:200]}") from None


def _parsed(sql: str, dialect: str) -> exp.Query:
    statements = [found for found in sqlglot.parse(sql, dialect) if found and not isinstance(found, exp.Semicolon)]
    if len(statements) != 1 or not isinstance(statements[0], exp.Select | exp.SetOperation):
        raise BadSqlError("只能执行一条 SELECT 语句。")
    return statements[0]


def _check_node(node: exp.Expr) -> None:
    if isinstance(node, exp.Anonymous):
        if node.name.lower() not in _UNKNOWN_TO_SQLGLOT.split():
            raise BadSqlError(f"函数 {node.name} 没有开放。")
    elif type(node).__name__ not in _ALLOWED:
        raise BadSqlError(
            f"函数 {node.sql_name()} 没有开放。" if isinstance(node, exp.Func) else f"不支持这种写法：{node.key}。"
        )
    if isinstance(node, exp.In) and node.args.get("field"):  # SQLite reads a whole table for `IN name`
        raise BadSqlError("IN 后面要用括号。")
    if isinstance(node, exp.Table) and any(value for part, value in node.args.items() if part not in _TABLE_PARTS):
        raise BadSqlError(f"请直接写表名 {node.name}，不要带库名或其他修饰。")
    if isinstance(node, exp.Var) and not node.name.isalpha():  # it is written out unquoted
        raise BadSqlError(f"不支持这种写法：{node.name}。")


def _confine(query: exp.Query, tables: Mapping[str, OpenTable]) -> None:
    ctes = {cte.alias.lower() for cte in query.find_all(exp.CTE)}
    sources = list(query.find_all(exp.Table))
    for source in sources:
        name, enclosing = source.name.lower(), source.find_ancestor(exp.CTE)
        if name not in ctes and name not in tables:
            raise BadSqlError(f"表 {source.name} 不存在或没有开放。")
        if enclosing and enclosing.alias.lower() == name:
            raise BadSqlError("WITH 里的查询不能引用它自己的名字。")
    _check_columns(query, [tables[name] for source in sources if (name := source.name.lower()) not in ctes])

    # A renamed CTE cannot be mistaken for a real table, however an engine scopes it.
    for cte in query.find_all(exp.CTE):
        cte.args["alias"].set("this", exp.to_identifier(_CTE_PREFIX + cte.alias.lower()))
    for source in sources:
        name = source.name.lower()
        alias = source.args.get("alias") or exp.TableAlias(this=source.this.copy())
        if name in ctes:
            source.replace(exp.Table(this=exp.to_identifier(_CTE_PREFIX + name), alias=alias))
        else:
            visible = exp.select(*map(exp.column, tables[name].columns)).from_(name).where(tables[name].rows or None)
            source.replace(exp.Subquery(this=visible, alias=alias))


def _check_columns(query: exp.Query, used: list[OpenTable]) -> None:
    known = {"*", "rownum", *(column for table in used for column in table.columns)}
    aliases = list(query.find_all(exp.Alias))
    known |= {column.name.lower() for alias in query.find_all(exp.TableAlias) for column in alias.columns}
    owners = {"", *(node.name.lower() for node in query.find_all(exp.Table, exp.TableAlias))}
    for column in query.find_all(exp.Column):
        # SQLite alone lets WHERE use its own query's aliases. Other engines would look for a real column.
        clause = column.find_ancestor(exp.Where, exp.Select)
        filtered = clause.parent if isinstance(clause, exp.Where) else None
        usable = known | {alias.alias.lower() for alias in aliases if alias.parent is not filtered}
        if column.name.lower() not in usable or column.table.lower() not in owners or column.db:
            raise BadSqlError(f"列 {column.sql()} 不存在或没有开放。")


def _limited(query: exp.Query, most_rows: int) -> exp.Query:
    limit = query.args.get("limit")
    count = limit and (limit.args.get("count") or limit.expression)
    if count and not count.is_int:
        raise BadSqlError("行数限制请直接写一个整数。")
    return query if count and 0 <= count.to_py() <= most_rows else query.limit(most_rows)
