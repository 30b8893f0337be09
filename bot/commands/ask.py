import json
from pathlib import Path

import click

from bot.commands import data_option, demo_option, standard_input
from bot.commands.opening import open_bot


@click.command()
@demo_option
@data_option
@click.option("--as", "login", required=True, help="The login of the person who asks.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each turn.")
@click.option("--fresh", is_flag=True, help="Forget the conversation between lines.")
@click.option("--group", help="Speak in the group of this name, and not in a DM.")
@click.argument("text", nargs=-1)
def ask(
    demo: bool, data: Path | None, login: str, as_json: bool, fresh: bool, group: str | None, text: tuple[str, ...]
) -> None:
    """Say TEXT in a DM, or each line of standard input."""

    questions = [" ".join(text)] if text else (line.strip() for line in standard_input() if line.strip())
    with open_bot(demo, data) as bot:
        bot.start(sweep=False)
        for question in questions:
            if fresh:
                bot.terminal.ask(login, "新对话", group)
            turn = bot.terminal.ask(login, question, group)
            shown = turn["reply"] + (f"\n\n（私聊）{turn['dm']}" if turn.get("dm") else "")
            click.echo(json.dumps(turn, ensure_ascii=False) if as_json else shown)
