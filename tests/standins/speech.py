"""An OpenAI-compatible speech server, which hears whatever the test says."""

from base64 import b64decode

from flask import Flask, request


class SpeechServer:
    def __init__(self):
        self.app = Flask(__name__)
        self.base = ""
        self.hears = ""  # None for an outage
        self.recordings = []  # each one's name or type, and its content
        self.app.post("/v1/audio/transcriptions")(self.transcribe)
        self.app.post("/v1/chat/completions")(self.complete)

    def settings(self):
        return {"SPEECH_BASE_URL": f"{self.base}/v1", "SPEECH_MODEL": "scripted"}

    def transcribe(self):
        if request.form["model"] != "scripted" or self.hears is None:
            return {"error": {"message": "no such model is running"}}, 503
        self.recordings.append((request.files["file"].filename, request.files["file"].read()))
        return {"text": self.hears}

    def complete(self):
        (part,) = request.json["messages"][-1]["content"]
        kind, _, content = part["input_audio"]["data"].removeprefix("data:").partition(";base64,")
        self.recordings.append((kind, b64decode(content)))
        return {"choices": [{"message": {"role": "assistant", "content": self.hears}}]}
