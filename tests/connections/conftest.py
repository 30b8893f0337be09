import pytest

from tests.standins.system import System


@pytest.fixture
def desk(office):
    """A scripted system, connected as `desk`."""
    system = office.serve(System())
    office.configure(connections={"desk": {"type": "http", "title": "工单系统", "url": f"{system.base}/api"}})
    return system


@pytest.fixture
def waits(monkeypatch):
    """The pauses that a read's retries and its rate limit ask for, in place of taking them."""
    asked = []
    for module in ("reads", "limits"):
        monkeypatch.setattr(f"bot.skills.{module}.sleep", lambda seconds: asked.append(seconds) if seconds else None)
    return asked
