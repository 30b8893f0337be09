from bot.sdk import Context, Result, escape

PASSAGES = 3


def handle(ctx: Context, query: str) -> Result:
    found = ctx.connection("knowledge").search(query, PASSAGES)
    if not found:
        return Result.failure("not_found", f"公司的制度和手册里没有找到和“{escape(query)}”有关的内容。")
    quotes = [
        "\n".join([f"**{escape(passage.source)}**", "", *(f"> {escape(line)}" for line in passage.text.splitlines())])
        for passage in found
    ]
    return Result("\n\n".join(quotes), {"sources": [passage.source for passage in found]})
