import pytest

from adapters.embeddings import Embedder, EmbeddingSettings, cosine
from adapters.errors import RefusedError, UnavailableError
from demo.loopback import serving
from tests.standins.embeddings import EmbeddingServer


@pytest.fixture
def pair():
    server = EmbeddingServer("猫 cat", "狗 dog")
    with serving(server.app) as base:
        embedder = Embedder(EmbeddingSettings(base_url=f"{base}/v1", api_key="sk-test", model="m"))
        yield server, embedder
        embedder.close()


def test_many_texts_come_back_in_order_as_unit_vectors(pair):
    cat, *dogs, kitten = pair[1].embed(["猫", *["dog"] * 23, "a cat"], 5)
    assert len(dogs) == 23 and cosine(cat, kitten) == pytest.approx(1) and cosine(cat, dogs[-1]) < 0.1


@pytest.mark.parametrize("answer", [("busy", 503), {"data": []}, {"data": [{"index": 0, "embedding": [0, 0]}]}])
def test_after_an_outage_nobody_waits_for_the_service(pair, answer):
    server, embedder = pair
    server.answer = answer
    with pytest.raises(UnavailableError):
        embedder.embed(["猫"], 5)
    server.answer = None
    with pytest.raises(UnavailableError):
        embedder.embed(["猫"], 5)
    assert server.texts == []


def test_one_refused_text_does_not_stop_the_next(pair):
    server, embedder = pair
    server.answer = {"code": "InvalidParameter"}, 400
    with pytest.raises(RefusedError, match="InvalidParameter"):
        embedder.embed(["猫"], 5)
    server.answer = None
    assert len(embedder.embed(["猫"], 5)) == 1
