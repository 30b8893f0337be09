"""An OpenAI-compatible server that follows a script, and refuses the histories that strict servers refuse."""

import json
import re

from flask import Flask, request


def says(text, finish="stop", **extra):
    return {"choices": [{"finish_reason": finish, "message": {"role": "assistant", "content": text, **extra}}]}


def tool_call(name, arguments="{}", call_id="call_1"):
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}


def calls(skill, /, **arguments):
    return says(None, "tool_calls", tool_calls=[tool_call(skill, json.dumps(arguments, ensure_ascii=False))])


class ModelServer:
    def __init__(self):
        self.app = Flask(__name__)
        self.base = ""
        self.requests = []
        self.script = []  # replies in order, or functions from the request to one; the last repeats
        self.wants_reasoning = False  # as DeepSeek does while it thinks
        self.app.post("/v1/chat/completions")(self.complete)

    def settings(self, prefix="LLM"):
        return {
            f"{prefix}_BASE_URL": f"{self.base}/v1",
            f"{prefix}_API_KEY": "sk-model-key",
            f"{prefix}_MODEL": "scripted",
        }

    def will(self, *replies):
        self.script = list(replies)

    def last_prompt(self):
        return json.dumps(self.requests[-1]["messages"], ensure_ascii=False)

    def offered(self):
        return [tool["function"]["name"] for tool in self.requests[-1]["tools"]]

    def complete(self):
        self.requests.append(request.json)
        if problem := _problem(request.json, self.wants_reasoning):
            return {"error": {"message": problem}}, 400
        reply = self.script.pop(0) if len(self.script) > 1 else self.script[0]
        return reply(request.json) if callable(reply) else reply


def _problem(body, wants_reasoning):
    names = [tool["function"]["name"] for tool in body.get("tools", [])]
    if len(set(names)) < len(names) or not all(re.fullmatch(r"[a-zA-Z][a-zA-Z0-9_-]{0,63}", name) for name in names):
        return "invalid or repeated tool name"
    if body.get("tool_choice", "auto") != "auto":
        return "this tool_choice is not supported while thinking"
    spoken = [message for message in body["messages"] if message["role"] == "assistant"]
    if wants_reasoning and names and any("reasoning_content" not in message for message in spoken):
        return "the reasoning_content of the thinking mode must be passed back"
    unanswered = []
    for message in body["messages"]:
        if message["role"] == "tool":
            if message["tool_call_id"] not in unanswered:
                return "a tool message answers no call"
            unanswered.remove(message["tool_call_id"])
        elif unanswered:
            return "a tool call has no result"
        for call in message.get("tool_calls") or []:
            json.loads(call["function"]["arguments"])
            if not call["id"] or call["id"] in unanswered:
                return "tool call ids must be present and distinct"
            unanswered.append(call["id"])
    return "a tool call has no result" if unanswered else None
