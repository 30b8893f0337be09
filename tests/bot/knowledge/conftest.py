import pytest


class Documents:
    """A company's own folder, in place of the demo's handbook."""

    def __init__(self, office):
        self._office = office
        self.folder = office.folder / "documents"
        self.folder.mkdir()
        office.set(KNOWLEDGE_DIR=self.folder)

    def write(self, files):
        for name, content in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    def sync(self, files=()):
        self.write(dict(files))
        return self._office.bot.library.indexer.sync()

    def ask(self, query, login="employee", **more):
        return self._office.call(login, "search_knowledge", query=query, **more)

    def answer(self, query, login="employee"):
        """The reply if it is a sure one, else None."""
        result = self.ask(query, login)
        return result.message if result.success and not result.unsure else None


@pytest.fixture
def documents(office):
    return Documents(office)
