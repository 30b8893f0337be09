import ast
import operator
import re
import unicodedata
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal, DecimalException
from typing import Any

from bot.sdk import Context, Result, SkillError, escape

INVALID = "invalid_arguments"

_OPERATORS: dict[type[ast.operator], Callable[[Decimal, Decimal], Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_FUNCTIONS: dict[str, Callable[[list[Decimal]], Decimal]] = {
    "sum": lambda values: sum(values, Decimal(0)),
    "avg": lambda values: sum(values, Decimal(0)) / len(values),
    "min": min,
    "max": max,
}
_SIGNS = {"×": "*", "÷": "/", "乘以": "*", "除以": "/", "加上": "+", "减去": "-", "乘": "*", "加": "+", "减": "-"}
_SCALES = {"万": "10000", "亿": "100000000", "%": "0.01"}
_NUMBER = r"\d+(?:\.\d+)?"


def handle(ctx: Context, expression: str) -> Result:
    try:
        tree = ast.parse(_as_python(expression), mode="eval").body
        value = _value(tree, ctx)
        shown = _rounded(value, 4)
        if _is_a_ratio(tree) and abs(value) < 10:
            shown += f"（{_rounded(value * 100, 2)}%）"
    except (SyntaxError, ValueError, RecursionError):
        raise SkillError("这个算式我看不懂。可以用数字、加减乘除和括号，例如 (120-90)/90。", INVALID) from None
    except ZeroDivisionError:
        raise SkillError("除数是 0，没法计算。") from None
    except DecimalException:
        raise SkillError("这个算式没有结果：数字太大，或者除数是 0。") from None
    return Result(f"{escape(expression)} = **{shown}**", {"value": float(value)})


def _as_python(expression: str) -> str:
    """A column's name, which is quoted, stays as it is."""
    parts = re.split(r"""("[^"]*"|'[^']*')""", expression.replace("“", '"').replace("”", '"'))
    for index in range(0, len(parts), 2):
        text = unicodedata.normalize("NFKC", parts[index])
        if len(parts) == 1 and not re.search("[a-z]", text):  # elsewhere a comma separates arguments
            text = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text)
        text = re.sub(f"({_NUMBER})([万亿%])", lambda found: f"({found[1]}*{_SCALES[found[2]]})", text)
        parts[index] = re.sub(rf"(?<=[\d) ])(?:{'|'.join(_SIGNS)})", lambda found: _SIGNS[found[0]], text)
    return "".join(parts).strip(" =?")


def _value(node: ast.expr, ctx: Context) -> Decimal:
    match node:
        case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
            return Decimal(str(number))
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_value(operand, ctx)
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(left, ctx), _value(right, ctx))
        case ast.Call(func=ast.Name(id="count"), args=[column, *wanted]) if len(wanted) < 2:
            cells = [str(cell) for cell in _column(column, ctx)]
            return Decimal(sum(all(_word(word) in cell.split("、") for word in wanted) for cell in cells))
        case ast.Call(func=ast.Name(id=name), args=[ast.Constant(value=str()) | ast.Name() as column]) if (
            name in _FUNCTIONS
        ):
            return _FUNCTIONS[name](_numbers(column, ctx))
        case ast.Call(func=ast.Name(id=name), args=[_, *_] as given) if name in _FUNCTIONS:
            return _FUNCTIONS[name]([_value(each, ctx) for each in given])
    raise ValueError


def _word(node: ast.expr) -> str:
    match node:
        case ast.Constant(value=word) | ast.Name(id=word):
            return str(word)
    raise ValueError


def _column(node: ast.expr, ctx: Context) -> list[Any]:
    """The filled cells of that column in the latest table that has it."""
    name, known = _word(node), list[str]()
    for result in reversed(ctx.results()):
        rows = result.data.get("rows") if isinstance(result.data, dict) else result.data
        if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
            continue
        known += [column for row in rows for column in row]
        if name in known:
            total = result.data.get("total") if isinstance(result.data, dict) else None
            if isinstance(total, int) and total > len(rows):
                raise SkillError(f"这张表共 {total} 行，只取到了 {len(rows)} 行，算出来会不全。请缩小查询范围。")
            return [row[name] for row in rows if row.get(name) not in (None, "")]
    if not known:
        raise SkillError("还没有可以计算的表，请先查询。", "not_found")
    raise SkillError(f"表里没有“{escape(name)}”这一列，只有：{escape('、'.join(dict.fromkeys(known)))}。", INVALID)


def _numbers(node: ast.expr, ctx: Context) -> list[Decimal]:
    cells = [str(cell).replace(",", "") for cell in _column(node, ctx)]
    if not cells or not all(re.fullmatch(f"-?{_NUMBER}", cell) for cell in cells):
        raise SkillError(f"“{escape(_word(node))}”这一列不是数字。", INVALID)
    return list(map(Decimal, cells))


def _is_a_ratio(tree: ast.expr) -> bool:
    return isinstance(tree, ast.BinOp) and isinstance(tree.op, ast.Div)


def _rounded(value: Decimal, places: int) -> str:
    if value and abs(value) < Decimal(1).scaleb(-places):  # it would read as 0
        places = 2 - value.adjusted()
    return f"{value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP):,f}".rstrip("0").rstrip(".")
