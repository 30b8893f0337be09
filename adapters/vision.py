"""What a picture shows, from a vision model. It is asked without tools, so a picture can set nothing off."""

from base64 import b64encode
from dataclasses import dataclass
from functools import partial

from pydantic import SecretStr
from pydantic_core import from_json
from pydantic_settings import SettingsConfigDict

from adapters.files.apart import read_apart
from adapters.files.invoices import Invoice, from_labels
from adapters.files.photos import as_jpeg
from adapters.model import Model, ModelSettings
from prompts import prompt

_LONGEST_SIDE = 2400  # pixels, at which a photo's JPEG is within what providers take
_SECONDS = 30
_MOST_INVOICES = 10


class VisionSettings(ModelSettings):
    model_config = SettingsConfigDict(env_prefix="XIAOBAN_VISION_")
    together = ("base_url", "model")

    api_key: SecretStr = SecretStr("none")  # a server of one's own may need none, but the client wants one


@dataclass(frozen=True)
class Sight:
    text: str
    invoices: list[Invoice]  # as the model copied them, with no figure checked yet


class Vision:
    def __init__(self, model: Model) -> None:
        self._model = model

    def look(self, picture: bytes) -> Sight:
        """Raises RemoteError, or UnreadableError for a damaged picture. Its location and other EXIF stay here."""
        jpeg = read_apart(partial(as_jpeg, picture, _LONGEST_SIDE), _SECONDS)
        image = {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"}}
        question = {"role": "user", "content": [image, {"type": "text", "text": prompt("picture")}]}
        reply = self._model.complete([question], [], _SECONDS).text
        try:
            seen = from_json(reply[reply.find("{") : reply.rfind("}") + 1])
        except ValueError:
            return Sight(reply, [])  # a small model may just describe it
        listed = seen["invoices"][:_MOST_INVOICES] if isinstance(seen.get("invoices"), list) else []
        return Sight(str(seen.get("text") or reply), [from_labels(each) for each in listed if isinstance(each, dict)])
