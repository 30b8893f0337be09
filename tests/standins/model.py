"""An OpenAI-compatible server that follows a script, and refuses the histories that strict servers refuse."""

import json
import re

from flask import Flask, Response, request


def says(text, finish="stop", **extra):
    return {"choices": [{"finish_reason": finish, "message": {"role": "assistant", "content": text, **extra}}]}


def tool_call(name, arguments="{}", call_id="call_1"):
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}


def calls(skill, /, **arguments):
    return says(None, "tool_calls", tool_calls=[tool_call(skill, json.dumps(arguments, ensure_ascii=False))])


def events(*chunks):
    lines = (chunk if isinstance(chunk, str) else json.dumps(chunk, ensure_ascii=False) for chunk in chunks)
    body = ": keep-alive\n\n" + "".join(f"data: {line}\n\n" for line in lines)
    return lambda _: Response(body, content_type="text/event-stream")


def streamed(reply):
    """A character at a time, as DashScope sends it: a call's later pieces have an empty id, and usage no choices."""
    (choice,) = reply["choices"]
    message = choice["message"]
    deltas = [{field: letter} for field in ("reasoning_content", "content") for letter in message.get(field) or ""]
    for index, call in enumerate(message.get("tool_calls", [])):
        pieces = [call | {"function": {"name": call["function"]["name"]}}]
        pieces += [{"id": "", "function": {"arguments": letter}} for letter in call["function"]["arguments"]]
        deltas += [{"tool_calls": [piece | {"index": index}]} for piece in pieces]
    choices = [*({"delta": delta} for delta in deltas), {"delta": {}, "finish_reason": choice["finish_reason"]}]
    return events(*({"choices": [each]} for each in choices), {"choices": [], "usage": reply.get("usage")}, "[DONE]")


class ModelServer:
    def __init__(self):
        self.app = Flask(__name__)
        self.base = ""
        self.requests = []
        self.script = []  # replies in order, or functions from the request to one; the last repeats
        self.wants_reasoning = False  # as DeepSeek does while it thinks
        self.only_streams = False  # as QwQ does on DashScope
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
        if self.only_streams and not request.json.get("stream"):
            return {
                "error": {"message": "This model only support stream mode, please enable the stream parameter"}
            }, 400
        if problem := _problem(request.json, self.wants_reasoning):
            return {"error": {"message": problem}}, 400
        reply = self.script.pop(0) if len(self.script) > 1 else self.script[0]
        if request.json.get("stream") and isinstance(reply, dict):
            reply = streamed(reply)
        return reply(request.json) if callable(reply) else reply


def _problem(body, wants_reasoning):
    names = [tool["function"]["name"] for tool in body.get("tools", [])]
    if len(set(names)) < len(names) or not all(re.fullmatch(r"[a-zA-Z][a-zA-Z0-9_-]{0,63}", name) for name in names):
        return "invalid or repeated tool name"
    if any({"anyOf", "oneOf", "allOf"} & tool["function"]["parameters"].keys() for tool in body.get("tools", [])):
        return "tools.function.parameters is not a valid moonshot flavored json schema"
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
