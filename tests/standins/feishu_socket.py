"""Feishu's long-connection gateway, in front of the app's stand-in."""

import base64
import json
import queue
import random
import uuid
from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

from flask import request

from adapters.im.feishu.frames import CONTROL, DATA, Frame  # the maker's SDK checks their encoding
from tests.standins import sockets
from tests.standins.feishu import APP_ID, SECRET

SERVICE = 33554678
_CONFIG = {"ReconnectCount": -1, "ReconnectInterval": 120, "ReconnectNonce": 30, "PingInterval": 90}


class FeishuGateway:
    def __init__(self, feishu, resources):
        self.open = []
        self.connections = self.pings = 0
        self.answers_pings = True
        self._feishu = feishu
        self._tickets = set()
        self._acks = queue.Queue()
        self._url = resources.enter_context(sockets.listening(self._serve, process_request=self._admit))
        feishu.app.post("/callback/ws/endpoint")(self._issue_ticket)

    def deliver(self, callback, parts=1, kind="event"):
        """Takes what HTTP mode would post, and returns the code of the ack. Parts come last first."""
        body, socket = json.dumps(callback.event, ensure_ascii=False).encode(), random.choice(self.open)
        headers = {"type": kind, "message_id": uuid.uuid4().hex, "trace_id": uuid.uuid4().hex, "sum": str(parts)}
        each = -(-len(body) // parts)
        for seq in reversed(range(parts)):
            payload = body[seq * each : (seq + 1) * each]
            socket.send(Frame(SERVICE, DATA, headers | {"seq": str(seq)}, payload, 7, 2**63 + 5).encode())
        ack = self._acks.get(timeout=30)
        assert (ack.headers["message_id"], ack.seq_id, ack.log_id) == (headers["message_id"], 7, 2**63 + 5)
        answer = json.loads(ack.payload)
        if answer.get("data"):
            self._feishu.acknowledged(callback, json.loads(base64.b64decode(answer["data"])))
        return answer["code"]

    def _issue_ticket(self):
        if request.json != {"AppID": APP_ID, "AppSecret": SECRET}:
            return {"code": 514, "msg": "auth failed"}
        self._tickets.add(ticket := uuid.uuid4().hex)
        url = f"{self._url}/ws/v2?device_id=1&service_id={SERVICE}&ticket={ticket}"
        return {"code": 0, "msg": "", "data": {"URL": url, "ClientConfig": _CONFIG}}

    def _admit(self, socket, handshake):
        (ticket,) = parse_qs(urlsplit(handshake.path).query)["ticket"]
        if ticket not in self._tickets:
            return socket.respond(403, "a ticket opens one connection")
        self._tickets.remove(ticket)
        self.connections += 1
        return None

    def _serve(self, socket):
        self.open.append(socket)
        try:
            for data in socket:
                frame = Frame.decode(data)
                assert frame.service == SERVICE
                if frame.method != CONTROL:
                    self._acks.put(frame)
                    continue
                if self.answers_pings:
                    socket.send(replace(frame, headers={"type": "pong"}, payload=json.dumps(_CONFIG).encode()).encode())
                self.pings += 1
        finally:
            self.open.remove(socket)
