"""The company's documents, if a folder of them is named."""

from pathlib import Path

from adapters.errors import ConfigError
from adapters.settings import Variables
from bot.config.settings import load
from bot.knowledge.index import DocumentIndex


class KnowledgeSettings(Variables):
    knowledge_dir: Path | None = None


def open_knowledge() -> DocumentIndex | None:
    if (folder := load(KnowledgeSettings).knowledge_dir) and not folder.is_dir():
        raise ConfigError(f"{KnowledgeSettings.variable('knowledge_dir')} names {folder}, which is not a folder")
    return DocumentIndex(folder) if folder else None
