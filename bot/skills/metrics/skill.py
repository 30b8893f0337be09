"""Making a skill of `type: metrics` from its folder."""

from collections.abc import Callable
from typing import Any

from bot.sdk import Context, Result, SkillError
from bot.skills.catalog import Skill
from bot.skills.hooks import Hook
from bot.skills.loading import SkillFolder
from bot.skills.metrics import parameters, teaching
from bot.skills.metrics.answer import Answer
from bot.skills.metrics.definition import Metrics
from bot.skills.metrics.figures import work_out
from bot.skills.metrics.plan import plan
from bot.skills.metrics.question import Question
from bot.skills.metrics.reading import SENTENCE, read
from bot.skills.metrics.source import Remembered, Source
from bot.skills.metrics.statement import Statement
from bot.skills.metrics.words import Vocabulary


def metrics_skill(folder: SkillFolder) -> Skill:
    metrics, manifest = folder.split(Metrics)
    if folder.has_handler or "parameters" in folder.declared or folder.declared.get("effect") == "write":
        raise ValueError("a metrics skill only reads, and has no handler.py or parameters of its own")
    topics = [manifest.title, *manifest.tags]
    manifest.effect = "read"
    manifest.uses(metrics.connection)
    manifest.parameters = parameters.schema(metrics)
    manifest.examples = [*manifest.examples, *teaching.examples(metrics)]
    manifest.utterances = [*manifest.utterances, *teaching.utterances(metrics, topics)]
    if metrics.has_row_rules:  # the others in a group may see other rows
        manifest.audience = "asker"
    return folder.skill(manifest, handle=_handler(metrics, Vocabulary(metrics, topics)), statements=_needs(metrics))


def _handler(metrics: Metrics, vocabulary: Vocabulary) -> Hook:
    remembered = Remembered()

    def handle(ctx: Context, page: int = 1, **args: Any) -> Result:
        source = Source(metrics, ctx.connection(metrics.connection), ctx.asker, remembered)
        if SENTENCE in args and "measures" not in args:  # routing may also have filled others, from the same words
            question = _understood(lambda: read(args[SENTENCE], vocabulary, source, ctx.now), source)
        else:
            question = _understood(lambda: parameters.named(args, source), source)
        settled = plan(question, source, ctx.now.date())
        return Answer(settled, work_out(settled, source, ctx.now.date()), source).result(page)

    return handle


def _understood(understand: Callable[[], Question], source: Source) -> Question:
    """Remembered values may settle a name. Only fresh ones are offered as choices, or show that a word is unknown."""
    try:
        return understand()
    except SkillError:
        if not source.values_may_be_old:
            raise
    source.fresh_values()
    return understand()


def _needs(metrics: Metrics) -> tuple[str, ...]:
    """For the check at start-up, which knows only lower-case names that need no quotes and no schema."""
    tables = [metrics.table, *(join.table for join in metrics.joins.values())]
    statement = Statement(metrics, "", {}, lambda _, value: value).every_column()
    return (
        (statement,) if all(name.isidentifier() and name.islower() for name in tables) and '"' not in statement else ()
    )
