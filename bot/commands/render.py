import json

import click

import egress
from bot.commands import standard_input


@click.command()
@click.option("--to", "channel", required=True, type=click.Choice(list(egress.RENDERERS)))
def render(channel: str) -> None:
    """Print Markdown from standard input as a JSON array of that channel's messages."""
    click.echo(json.dumps(egress.render("".join(standard_input()), channel), ensure_ascii=False))
