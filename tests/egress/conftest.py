import pytest

from demo.chat.mailbox import smtp_server
from tests.standins.push import Mailbox


@pytest.fixture
def mailbox(office, monkeypatch):
    """A real SMTP server that the office's bot sends to."""
    box = Mailbox()
    with smtp_server(box) as settings:
        for name, value in settings.items():
            monkeypatch.setenv(name, value)
        yield box
