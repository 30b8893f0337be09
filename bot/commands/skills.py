import logging
import sys

import click

from bot import logs
from bot.commands import demo_option, open_bot


@click.command()
@demo_option
def skills(demo: bool) -> None:
    """List the skills, and why any is off. Fails if one is broken."""
    logs.configure(logging.CRITICAL)
    with open_bot(demo, None) as bot:
        catalog = bot.gate.catalog
    for name, skill in sorted(catalog.skills.items()):
        state = f"off: {catalog.off[name]}" if name in catalog.off else "on"
        click.echo(f"{name:<28}{skill.manifest.version:<6}{skill.manifest.effect:<7}{state}")
    for path, problem in catalog.broken.items():
        click.echo(f"broken: {path}: {problem}")
    sys.exit(bool(catalog.broken))
