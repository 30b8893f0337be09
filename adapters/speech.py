"""Recordings as text, from a speech model behind an OpenAI-compatible endpoint."""

import shutil
import subprocess
import tempfile
from base64 import b64encode
from pathlib import Path
from typing import Any, Literal

import structlog
from pydantic import SecretStr
from pydantic_settings import SettingsConfigDict

from adapters.errors import RefusedError
from adapters.http import Http
from adapters.settings import BaseUrl, Variables
from egress.files import File

log = structlog.get_logger()

_TYPES = {
    ".amr": "audio/amr",
    ".wav": "audio/wav",
    ".mp3": "audio/mpeg",
    ".m4a": "audio/mp4",
    ".aac": "audio/aac",
    ".ogg": "audio/ogg",
    ".opus": "audio/ogg",
    ".flac": "audio/flac",
}
_SIGNATURES = {b"#!AMR": ".amr", b"OggS": ".ogg", b"RIFF": ".wav", b"fLaC": ".flac", b"ID3": ".mp3"}
_SECONDS, _LONGEST_CONVERTED_S = 30, 300


class SpeechSettings(Variables):
    model_config = SettingsConfigDict(env_prefix="XIAOBAN_SPEECH_")
    together = ("base_url", "model")

    base_url: BaseUrl = ""
    api_key: SecretStr = SecretStr("")  # a server of one's own may need none
    model: str = ""
    api: Literal["transcriptions", "chat"] = "transcriptions"  # DashScope's qwen3-asr-flash has only the second


def is_recording(name: str) -> bool:
    return Path(name).suffix.lower() in _TYPES


class Transcriber:
    def __init__(self, settings: SpeechSettings) -> None:
        self._settings = settings
        key = settings.api_key.get_secret_value()
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._http = Http("the speech service", _SECONDS)

    def transcribe(self, recording: File) -> str:
        """What was said, which may be nothing. Raises RemoteError."""
        # Servers go by the name, and a platform's voice message has none.
        content, named = recording.content, Path(recording.name).suffix.lower()
        suffix = next((suffix for start, suffix in _SIGNATURES.items() if content.startswith(start)), named)
        suffix = suffix if suffix in _TYPES else ".mp3"
        match self._by_chat(content, suffix) if self._settings.api == "chat" else self._by_upload(content, suffix):
            case {"text": str(said)} | {"choices": [{"message": {"content": str(said)}}, *_]}:
                return said.strip()
            case reply:
                raise RefusedError(f"the speech service gave no text (code {str(reply.get('code'))[:60]})")

    def close(self) -> None:
        self._http.close()

    def _by_upload(self, content: bytes, suffix: str) -> dict[str, Any]:
        if suffix == ".amr" and (wav := _amr_as_wav(content)):  # WeCom's format, which few servers take
            content, suffix = wav, ".wav"
        upload = {"file": (f"voice{suffix}", content, _TYPES[suffix])}
        return self._post("audio/transcriptions", files=upload, data={"model": self._settings.model})

    def _by_chat(self, content: bytes, suffix: str) -> dict[str, Any]:
        audio = {"data": f"data:{_TYPES[suffix]};base64,{b64encode(content).decode()}"}
        message = {"role": "user", "content": [{"type": "input_audio", "input_audio": audio}]}
        return self._post("chat/completions", json={"model": self._settings.model, "messages": [message]})

    def _post(self, path: str, **body: Any) -> dict[str, Any]:
        return self._http.json("POST", f"{self._settings.base_url}/{path}", headers=self._headers, **body)


def _amr_as_wav(content: bytes) -> bytes | None:
    if not (ffmpeg := shutil.which("ffmpeg")):
        log.warning("ffmpeg is not installed, so voice goes to the speech service as AMR")
        return None
    with tempfile.TemporaryDirectory() as folder:
        wav = Path(folder) / "voice.wav"  # through a pipe, its header would have no length
        options = ["-f", "amr", "-i", "pipe:0", "-t", str(_LONGEST_CONVERTED_S), "-ar", "16000", "-ac", "1"]
        try:
            subprocess.run([ffmpeg, *options, wav], input=content, capture_output=True, timeout=_SECONDS, check=True)
        except subprocess.SubprocessError as error:
            log.warning("ffmpeg could not convert a recording", error=type(error).__name__)
            return None
        return wav.read_bytes()
