"""Texts as vectors, from an OpenAI-compatible `/embeddings` endpoint."""

import math
import time
from array import array
from collections.abc import Sequence
from operator import mul

from pydantic import SecretStr
from pydantic_settings import SettingsConfigDict

from adapters.errors import RefusedError, RemoteError, UnavailableError
from adapters.http import Http
from adapters.settings import BaseUrl, Variables

Vector = Sequence[float]  # of length 1

BATCH = 10  # DashScope takes no more

_REST_AFTER_FAILURE_S = 30


class EmbeddingSettings(Variables):
    model_config = SettingsConfigDict(env_prefix="XIAOBAN_EMBEDDING_")
    together = ("base_url", "model")

    base_url: BaseUrl = ""
    api_key: SecretStr = SecretStr("")  # a server of one's own may need none
    model: str = ""


class Embedder:
    """Turns texts into vectors. After an outage it fails at once for a while, so that few people wait for it."""

    def __init__(self, settings: EmbeddingSettings) -> None:
        self.model = settings.model
        self._url = f"{settings.base_url}/embeddings"
        key = settings.api_key.get_secret_value()
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._http = Http("the embedding service")
        self._resting_until = 0.0

    def embed(self, texts: Sequence[str], seconds: float) -> list[Vector]:
        """One vector for each text, waiting `seconds` for each batch. Raises RefusedError or UnavailableError."""
        if time.time() < self._resting_until:
            raise UnavailableError("the embedding service failed a moment ago")
        try:
            batches = (texts[at : at + BATCH] for at in range(0, len(texts), BATCH))
            return [vector for batch in batches for vector in self._request(batch, seconds)]
        except RefusedError:
            raise
        except RemoteError as error:
            self._resting_until = time.time() + _REST_AFTER_FAILURE_S
            raise UnavailableError(str(error)) from None

    def close(self) -> None:
        self._http.close()

    def _request(self, texts: Sequence[str], seconds: float) -> list[Vector]:
        body = {"model": self.model, "input": list(texts), "encoding_format": "float"}
        reply = self._http.json("POST", self._url, json=body, headers=self._headers, timeout=seconds)
        if reply.get("code") and not reply.get("data"):
            raise RefusedError(f"the embedding service refused, with the code {str(reply['code'])[:60]}")
        try:
            numbered = {item["index"]: item["embedding"] for item in reply["data"]}
            return [_unit(numbered[at]) for at in range(len(texts))]
        except (LookupError, TypeError, ValueError):
            raise UnavailableError("the embedding service's reply holds no vector for each text") from None


def cosine(one: Vector, other: Vector) -> float:
    return float(sum(map(mul, one, other)))


def _unit(numbers: list[float]) -> Vector:
    if not 0 < (length := math.hypot(*numbers)) < math.inf:
        raise ValueError("the vector has no direction")
    return array("f", (number / length for number in numbers))
