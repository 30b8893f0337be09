import json
import logging
import os
import sys
from contextlib import closing
from pathlib import Path

import click

from bot.actions.wording import in_full
from bot.commands import data_option, demo_option, read_dotenv
from bot.commands.opening import open_bot
from bot.config import logs
from bot.config.file import load_config
from bot.config.settings import Settings, load
from bot.people.identity import TurnedAwayError
from bot.sdk import UnavailableError
from bot.skills.agent_skills import AgentSkill
from bot.skills.calls import ASKER, Caller
from bot.skills.scaffold import scaffold, scaffold_metrics
from bot.wiring.connections import open_database


@click.group(invoke_without_command=True)
@demo_option
@click.pass_context
def skills(context: click.Context, demo: bool) -> None:
    """List each skill's version and health, and why any is off. Fails if one is broken."""
    if context.invoked_subcommand:
        return
    logs.configure(logging.CRITICAL)
    with open_bot(demo, None) as bot:
        catalog = bot.gate.catalog
        for name, versions in sorted(catalog.versions.items()):
            shares = {skill.id: weight for skill, weight in catalog.weights.get(name, [(catalog.skills[name], 1)])}
            for skill in versions:
                share = shares.get(skill.id, 0) / sum(shares.values())
                reason = catalog.off.get(name) or ("" if share else "another version is in use")
                state = f"off: {reason}" if reason else bot.gate.limits.health(skill)
                state += f", for {share:.0%} of people" if 0 < share < 1 else ""
                state = "; ".join([state, *skill.remarks]) if isinstance(skill, AgentSkill) else state
                click.echo(f"{name:<28} {skill.manifest.version:<6} {skill.manifest.effect:<6} {state}")
    for path, problem in catalog.broken.items():
        click.echo(f"broken: {path}: {problem}")
    sys.exit(bool(catalog.broken))


@skills.command()
@click.argument("name")
@click.option("--kind", type=click.Choice(["python", "http", "sql", "metrics"]), help="By default, python.")
@click.option("--connection", help="With --table: a connection of type sql.")
@click.option("--table", help="Draft a metrics skill from this table's columns and comments.")
@click.option("--into", type=click.Path(file_okay=False, path_type=Path), help="By default, the first skills folder.")
def new(name: str, kind: str | None, connection: str | None, table: str | None, into: Path | None) -> None:
    """Start a skill from a template, or from a table."""

    if (connection or table or kind == "metrics") and not (connection and table and kind in (None, "metrics")):
        raise click.UsageError("A skill of the kind metrics, and no other, takes both --connection and --table.")
    read_dotenv()
    roots = [Path(part).resolve() for part in os.environ.get("XIAOBAN_SKILLS_PATH", "").split(os.pathsep) if part]
    root = into or next(iter(roots), Path("my-skills"))
    try:
        if connection and table:
            with closing(open_database(load_config(load(Settings).config), connection)) as database:
                written = scaffold_metrics(root, name, connection, database, table)
        else:
            written = scaffold(root, name, kind or "python")
    except (ValueError, OSError, UnavailableError) as error:
        raise click.ClickException(logs.masked(str(error))) from None
    click.echo(
        "\n".join(f"Wrote {os.path.relpath(path) if path.is_relative_to(Path.cwd()) else path}" for path in written)
    )
    if not any(root.resolve().is_relative_to(known) for known in roots):
        click.echo(f"Add {root} to XIAOBAN_SKILLS_PATH, or it will not be loaded.")


@skills.command("try")
@demo_option
@data_option
@click.option("--as", "login", required=True, help="The login of the person who asks.")
@click.argument("name")
@click.argument("arguments", nargs=-1)
def try_skill(demo: bool, data: Path | None, login: str, name: str, arguments: tuple[str, ...]) -> None:
    """Call a skill with KEY=VALUE arguments. A write is a dry run: it shows its card and its request."""

    if loose := [argument for argument in arguments if "=" not in argument]:
        raise click.UsageError(f"{loose[0]} is not of the form KEY=VALUE")
    with open_bot(demo, data) as bot:
        try:
            caller = Caller(bot.identity.by_login(login), ASKER)
        except TurnedAwayError as refusal:
            raise click.ClickException(str(refusal)) from None
        call = bot.gate.call(name, dict(argument.split("=", 1) for argument in arguments), caller)
        if call.proposals:
            title, fields = in_full([proposal.preview for proposal in call.proposals])
            said = [result for proposal in call.proposals if (result := bot.gate.dry_run(proposal, caller))]
            card = "\n".join([f"【{title}】", *(f"{label}：{value}" for label, value in fields)])
            parts = [call.left_out, card, *(result.message for result in said), "Dry run: nothing was written."]
            click.echo("\n\n".join(filter(None, parts)))
            sys.exit(not all(result.success for result in said))
    assert call.result is not None
    click.echo(json.dumps(call.result.as_json(), ensure_ascii=False, indent=2))
    sys.exit(not call.result.success)
