import json
import os
from pathlib import Path

import click

import egress
from bot.commands import read_dotenv, standard_input
from bot.config.file import load_config
from bot.wiring.links import allow_own_pages
from bot.wiring.platforms import RENDERERS


@click.command()
@click.option("--to", "channel", required=True, type=click.Choice(list(RENDERERS)))
def render(channel: str) -> None:
    """Print Markdown from standard input as a JSON array of that channel's messages."""

    read_dotenv()
    config = load_config(Path(path) if (path := os.environ.get("XIAOBAN_CONFIG")) else None)
    allow_own_pages(config)
    messages = egress.render("".join(standard_input()), RENDERERS[channel], config.output.policy())
    click.echo(json.dumps(messages, ensure_ascii=False))
