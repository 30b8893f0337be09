import re
from collections import Counter
from pathlib import Path

import click

from bot.skills.openapi.importing import Importer, chosen
from bot.skills.openapi.spec import read_spec


@click.command("import-openapi")
@click.argument("spec", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--connection", required=True, help="The system's name under connections in xiaoban.yaml.")
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="A skills folder.")
@click.option("--scope", multiple=True, help="A role that may use the skills, or everyone. Without it, nobody may.")
@click.option("--tag", "tags", multiple=True, help="Only the operations with this tag.")
@click.option("--path", "paths", multiple=True, help="Only the operations under this path, or matching this pattern.")
def import_openapi(
    spec: Path, connection: str, out: Path, scope: tuple[str, ...], tags: tuple[str, ...], paths: tuple[str, ...]
) -> None:
    """Write a skill for each operation in a Swagger 2.0 or OpenAPI 3 file. Run again, it keeps your edits."""
    if not re.fullmatch(r"[\w.-]+", connection):
        raise click.UsageError("--connection takes a connection's name, such as crm. Its address goes in xiaoban.yaml.")
    try:
        described = read_spec(spec)
        operations = chosen(described, tags, paths)
    except (ValueError, OSError) as error:
        raise click.ClickException(f"{spec}: {error}") from None
    try:
        outcomes = Importer(described, connection, out, scope).run(operations)
    except (ValueError, OSError) as error:
        raise click.ClickException(f"{out}: {error}") from None
    for outcome in outcomes:
        if outcome.state != "unchanged":
            click.echo("\n".join([f"{outcome.state:<8} {outcome.subject}", *(f"{'':<8} - {n}" for n in outcome.notes)]))
    counts = Counter(outcome.state for outcome in outcomes)
    click.echo(", ".join(f"{count} {state}" for state, count in counts.items()) + ".")
    if counts["added"] and described.base_path:
        click.echo(f"The url of the connection {connection} must end in {described.base_path}.")
    if counts["added"] and not scope:
        click.echo("Nobody is offered a new skill until it has a scope: add one to its skill.yaml, or pass --scope.")
