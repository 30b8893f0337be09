from pathlib import Path

import click

from bot.commands import data_option, demo_option
from bot.commands.opening import open_bot
from bot.people.identity import TurnedAwayError
from bot.turns import replay as replaying


@click.command()
@demo_option
@data_option
@click.option("--prompts", is_flag=True, help="Compare the first prompt and its tools too.")
@click.argument("turn", required=False, type=click.IntRange(1, 2**63 - 1))
def replay(demo: bool, data: Path | None, prompts: bool, turn: int | None) -> None:
    """Run TURN, or the last one, again with today's prompts and skills, and show the difference. Writes nothing."""

    with open_bot(demo, data) as bot:
        recorded = bot.records.traces
        row = recorded.get(turn) if turn else recorded.last()
        if row is None:
            raise click.ClickException(f"there is no trace of {f'turn {turn}' if turn else 'any turn'}")
        try:
            now = replaying.replay(bot.answerer, bot.identity, bot.settings.turn_seconds, row.content)
        except TurnedAwayError as refusal:
            raise click.ClickException(f"{row.login} is now turned away: {refusal}") from None
    click.echo(f"Turn {row.id}, {row.login}: {row.content['question']!r}")
    click.echo("\n".join(replaying.difference(row.content, now, prompts)) or "No difference.")
