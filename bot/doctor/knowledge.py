"""The doctor's checks of the company's documents."""

from collections.abc import Iterator

from adapters.errors import ConfigError
from bot.doctor.checks import Finding, attempt
from bot.sdk import Person
from bot.wiring.assembled import Bot
from egress.tidy import printable

_INDEX_FOR_S = 20


def knowledge(bot: Bot, person: Person | None) -> Iterator[Finding]:
    if (library := bot.library) is None:
        return
    if library.vectors:
        yield attempt("embeddings", library.vectors.probe, "Check XIAOBAN_EMBEDDING_BASE_URL, _API_KEY and _MODEL.")
    library.catch_up(_INDEX_FOR_S)
    try:
        waiting, files = library.indexer.waiting(), library.files()
    except ConfigError as error:
        yield Finding("FAIL", "knowledge", f"{error}. Check XIAOBAN_KNOWLEDGE_DIR.")
        return
    for file in files:
        for problem in file.problems:
            yield Finding("warn", "knowledge", printable(file.report(problem)))
    if waiting:
        yield Finding("warn", "knowledge", f"{len(waiting)} files are not indexed yet. Run `xiaoban knowledge sync`.")
    readable = sum(bool(file.entries) for file in files)
    yield Finding("ok" if readable else "warn", "knowledge", f"{readable} documents can be searched")
