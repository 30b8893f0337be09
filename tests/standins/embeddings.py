"""An embedding server that holds to DashScope's limits. A text's vector counts the meanings that it mentions."""

from flask import Flask, request


class EmbeddingServer:
    def __init__(self, *meanings):
        """Each meaning is a string of words, separated by spaces."""
        self.meanings = [meaning.split() for meaning in meanings]
        self.texts = []
        self.answer = None  # in place of the vectors
        self.app = Flask(__name__)
        self.app.post("/v1/embeddings")(self._embed)

    def settings(self):
        return {"EMBEDDING_BASE_URL": f"{self.base}/v1", "EMBEDDING_API_KEY": "sk-test", "EMBEDDING_MODEL": "small"}

    def _embed(self):
        texts = request.json["input"]
        if request.headers.get("Authorization") != "Bearer sk-test":
            return {"error": {"message": "wrong key"}}, 401
        if len(texts) > 10 or request.json.get("encoding_format") != "float":
            return {"code": "InvalidParameter"}, 400
        if self.answer:
            return self.answer
        self.texts += texts
        return {"data": [{"index": at, "embedding": self._vector(text)} for at, text in enumerate(texts)][::-1]}

    def _vector(self, text):
        return [0.1, *(3 * any(word in text for word in meaning) - 0.01 for meaning in self.meanings)]
