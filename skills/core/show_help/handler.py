from collections import defaultdict

from bot.sdk import Context, Result, SkillInfo, escape

OTHER = "其他"
SHOWN_PER_TOPIC, SHOWN_PER_SKILL, MOST_LISTED = 2, 2, 20


def handle(ctx: Context, topic: str = "") -> Result:
    # The skills with the most examples are those that people ask for most.
    skills = sorted((skill for skill in ctx.skills() if skill.name != "show_help"), key=lambda s: -len(s.examples))
    topics: dict[str, list[SkillInfo]] = defaultdict(list)
    for skill in skills:
        topics[skill.topic or OTHER].append(skill)
    if chosen := topics.get(topic) or [skill for skill in skills if topic and topic in skill.topic + skill.title]:
        return Result(_in_detail(topic, chosen), [{"skill": skill.title} for skill in chosen])
    message = f"{escape(ctx.asker.name)}，你好，我是小办。" + (_overview(topics) or "管理员还没有为你开通功能。")
    return Result(message, [{"topic": name, "skills": [s.title for s in members]} for name, members in topics.items()])


def _overview(topics: dict[str, list[SkillInfo]]) -> str:
    if not topics:
        return ""
    names = sorted(topics, key=lambda name: (name == OTHER, -len(topics[name])))
    lines = [f"- **{escape(name)}**：{'、'.join(map(_sample, topics[name][:SHOWN_PER_TOPIC]))}" for name in names]
    more = f"发送“帮助 {escape(names[0])}”这样的话，可以看某一类的全部功能；发送“新对话”可以清空上下文。"
    return "\n\n".join(["你可以这样问我：", "\n".join(lines), f"要办的事，你确认后才会执行。{more}"])


def _in_detail(topic: str, skills: list[SkillInfo]) -> str:
    lines = []
    for skill in skills[:MOST_LISTED]:
        examples = "、".join(f"“{escape(example)}”" for example in skill.examples[:SHOWN_PER_SKILL])
        title = escape(skill.title) + ("（确认后执行）" if skill.writes else "")
        lines.append(f"- {title}：{examples}" if examples else f"- {title}")
    rest = len(skills) - MOST_LISTED
    ending = [f"还有 {rest} 项，发送“帮助”加上名称里的词可以查找。"] if rest > 0 else []
    return "\n\n".join([f"**{escape(topic)}**", "\n".join(lines), *ending])


def _sample(skill: SkillInfo) -> str:
    return f"“{escape(skill.examples[0])}”" if skill.examples else escape(skill.title)
