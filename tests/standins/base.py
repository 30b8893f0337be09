"""What the platform stand-ins share: a record of what people would see, and faults on demand."""

import threading
import time
from dataclasses import dataclass, field

from flask import Flask, request


@dataclass
class Seen:
    """A message as it reached a chat."""

    to: str
    text: str
    via: str = "api"
    card_id: str = ""
    buttons: dict = field(default_factory=dict)  # label to key, or to the text that the button types
    status: str = ""


class Platform:
    def __init__(self):
        self.app = Flask(__name__)
        self.base = ""
        self.seen = []
        self.tokens_issued = 0
        self.valid_tokens = set()
        self.faults = []  # replies that the next sends get in place of being taken
        self.delay = 0
        self.lock = threading.Lock()
        self.app.before_request(self._misbehave)

    def issue_token(self):
        with self.lock:
            self.tokens_issued += 1
            token = f"access-token-{self.tokens_issued}"
        self.valid_tokens.add(token)
        return token

    def card(self, card_id):
        return next((message for message in self.seen if card_id and message.card_id == card_id), None)

    def _misbehave(self):
        if request.path.lower().endswith("token"):
            return None
        time.sleep(self.delay)
        with self.lock:
            return self.faults.pop(0) if self.faults else None
