"""Processor time to render ordinary and awkward replies, at a quarter of the input limit and at the limit.

python -m benchmarks.render [--to MARKUP]

Linear time shows as a growth of about 4, and quadratic time as 16.
"""

import argparse
import time

import egress
from bot.wiring.platforms import RENDERERS
from egress.parse import LONGEST_INPUT

TABLE = "| 单号 | 物料 | 数量 |\n|---|---|---|\n"
# Each input is a beginning, and a piece that is repeated after it.
INPUTS = {
    "prose": ("", "本月华东区销售额为 **1,280 万元**，环比增长 8%，详见[周报](https://oa.example.com/w)。\n\n"),
    "table": (TABLE, "| PO-2026-0042 | 不锈钢螺栓 M8 | 1200 |\n"),
    "list": ("", "- 提交申请\n  - 附上发票\n"),
    "one line of emphasis": ("", "**重点**文字"),
    "one line of links": ("", "[制度](https://oa.example.com/a) "),
    "one line of text": ("", "字"),
    "wide header": ("|" + ("很长的列名" * 50 + "|") * 100 + "\n|-|\n", "|1|2|\n"),
    "backticks in a row": (TABLE + "|", "`|``|"),
    "long heading": ("# a", "#"),
    "long item": ("- a\n", "  b\n"),
    "long code": ("```\n", "a\n"),
    **{
        repr(piece): ("", piece)
        for piece in (
            *(
                "[",
                "[a](",
                "![",
                "[[a]",
                '[a]("',
                "[a](<",
                "]",
                "<",
                "<a://",
                "<think>",
                "\\",
                "&",
                "|",
                "1",
                "a.",
                " ",
            ),
            *("*", "*a ", "**a*", "a* ", "_a ", "*_", "`", "`a``", "` `` ``` ", "http://", "://", "6222021234567890 "),
            *("a\n\n", "# a\n", "---\n", "a\n=\n", "> ", "- ", "> - ", "> a\n", "> # a\n", "> - a\n", "- a\n\n"),
            *("- - - a\n", "1. a\n- b\n", "|a|\n|-|\n\n", "```\na\n", "\n"),
        )
    },
}


def seconds(markdown: str, markup: str) -> float:
    policy = egress.Policy(frozenset({"oa.example.com"}))
    start = time.process_time()
    egress.render(markdown, RENDERERS[markup], policy)
    return time.process_time() - start


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--to", default="wecom-bot", choices=list(RENDERERS))
    markup = arguments.parse_args().to
    seconds("**warm**", markup)
    print(f"{'input':24}{LONGEST_INPUT // 4:>10,}{LONGEST_INPUT:>10,}  growth")
    for name, (beginning, piece) in INPUTS.items():
        text = beginning + piece * (LONGEST_INPUT // len(piece))
        small, large = (seconds(text[:length], markup) for length in (LONGEST_INPUT // 4, LONGEST_INPUT))
        print(f"{name:24}{small:9.2f}s{large:9.2f}s{large / small:8.1f}", flush=True)


if __name__ == "__main__":
    main()
