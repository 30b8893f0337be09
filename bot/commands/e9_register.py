import click

from bot.wiring.e9 import register_app


@click.command("e9-register")
@click.argument("base_url")
@click.argument("app_id")
def e9_register(base_url: str, app_id: str) -> None:
    """Register APP_ID with E9's API, once, and print the lines for .env."""

    for name, value in register_app(base_url, app_id).items():
        click.echo(f"{name}={value}")
