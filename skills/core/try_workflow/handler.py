from bot.sdk import Context, Result, SkillError, escape


def handle(ctx: Context, name: str) -> Result:
    workflows = ctx.connection("workflows")
    titles: dict[str, str] = workflows.names(ctx)
    found = [key for key, title in titles.items() if name in (key, title)] or [
        key for key in titles if name in titles[key]
    ]
    if len(found) != 1:
        known = f"可以试运行：{escape('、'.join(titles.values()))}。" if titles else "你还没有可用的多步任务。"
        raise SkillError(f"不知道“{escape(name)}”是哪个任务。{known}", "not_found")
    report: Result = workflows.rehearse(ctx, found[0], {})
    return report
