import json
from pathlib import Path
from typing import Any

import click

from bot.commands import data_option, demo_option
from bot.commands.opening import open_bot
from bot.people.identity import TurnedAwayError
from bot.tasks.checking import plan_of
from bot.tasks.definition import workflows_among
from bot.tasks.triggers import inputs_for


def _json(ctx: click.Context, param: click.Parameter, text: str) -> Any:
    try:
        if isinstance(value := json.loads(text), dict):
            return value
    except ValueError as error:
        raise click.BadParameter(f"not JSON: {error}") from None
    raise click.BadParameter("not a JSON object")


@click.command()
@demo_option
@data_option
@click.option("--as", "login", required=True, help="The login whose rights it has.")
@click.option("--input", "given", default="{}", callback=_json, help="Its arguments, or a sample event, as JSON.")
@click.argument("name")
def try_workflow(demo: bool, data: Path | None, login: str, given: dict[str, Any], name: str) -> None:
    """Dry-run the workflow NAME: it reads, and says what it would write, ask and send."""

    with open_bot(demo, data) as bot:
        skills = bot.gate.catalog.skills
        workflows = {skill.name: skill for skill in workflows_among(skills.values())}
        if name not in workflows:
            raise click.ClickException(f"there is no workflow named {name}, only {', '.join(workflows) or 'none'}")
        try:
            person, plan = bot.identity.by_login(login), plan_of(skill := workflows[name], skills)
        except (TurnedAwayError, ValueError) as error:
            raise click.ClickException(str(error)) from None
        result = bot.background.rehearsal.of(skill.manifest.title, plan, inputs_for(skill, given, given), person)
    click.echo(result.message)
    raise SystemExit(not result.success)
