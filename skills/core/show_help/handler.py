from bot.sdk import Context, Result, SkillInfo, escape


def handle(ctx: Context) -> Result:
    skills = [skill for skill in ctx.skills() if skill.name != "show_help"]
    parts = [f"{escape(ctx.asker.name)}，你好，我是小办。" + ("" if skills else "管理员还没有为你开通功能。")]
    for heading, writes in (("**查询**", False), ("**办理**（你确认后才会执行）", True)):
        if lines := [_line(skill) for skill in skills if skill.writes == writes]:
            parts.append("\n".join([heading, *lines]))
    parts.append("发送“新对话”可以清空上下文。")
    return Result("\n\n".join(parts), [{"skill": skill.title, "examples": skill.examples[:2]} for skill in skills])


def _line(skill: SkillInfo) -> str:
    return f"- {escape(skill.title)}" + "".join(f"：“{escape(example)}”" for example in skill.examples[:1])
