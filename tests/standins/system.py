"""A company system that notes each request and answers as a test tells it to."""

from dataclasses import dataclass

from flask import Flask, request


@dataclass
class Asked:
    method: str
    target: str  # the path and query as they were sent
    query: dict
    headers: dict
    body: bytes
    json: object


class System:
    """`replies` are used first, one a request. After them `answer` gives a reply as a Flask view would."""

    def __init__(self):
        self.asked, self.replies = [], []
        self.answer = lambda asked: {"id": 1}
        self.app = Flask(__name__)
        self.app.before_request(self._reply)

    def _reply(self):
        target, body = request.environ["RAW_URI"], request.get_data()
        asked = Asked(
            request.method, target, dict(request.args), dict(request.headers), body, request.get_json(silent=True)
        )
        self.asked.append(asked)
        return self.replies.pop(0) if self.replies else self.answer(asked)

    def sent(self, method):
        return [asked for asked in self.asked if asked.method == method]
