from bot.sdk import Context, Result
from skills.e9.free_sql.running import run


def handle(ctx: Context, args: str) -> Result:
    return run(ctx, args)
