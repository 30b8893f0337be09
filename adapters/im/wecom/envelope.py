"""WeCom's callback envelope: a SHA-1 signature over AES-256-CBC ciphertext."""

import base64
import hashlib
import hmac
import os

from cryptography.hazmat.primitives import padding
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from adapters.im.base import BadCallbackError

_PADDING = padding.PKCS7(256)  # WeCom pads to 32 bytes, twice the cipher's block


class Envelope:
    def __init__(self, token: str, aes_key: str, receiver: str) -> None:
        key = base64.b64decode(aes_key + "=")
        self._cipher = Cipher(algorithms.AES(key), modes.CBC(key[:16]))
        self._token = token
        self._receiver = receiver.encode()

    def sign(self, timestamp: str, nonce: str, ciphertext: str) -> str:
        return hashlib.sha1("".join(sorted([self._token, timestamp, nonce, ciphertext])).encode()).hexdigest()

    def seal(self, message: bytes) -> str:
        padder, encryptor = _PADDING.padder(), self._cipher.encryptor()
        plain = padder.update(os.urandom(16) + len(message).to_bytes(4) + message + self._receiver) + padder.finalize()
        return base64.b64encode(encryptor.update(plain) + encryptor.finalize()).decode()

    def open(self, signature: str, timestamp: str, nonce: str, ciphertext: str) -> bytes:
        if not hmac.compare_digest(signature.encode(), self.sign(timestamp, nonce, ciphertext).encode()):
            raise BadCallbackError("wrong signature: check the Token", 403)
        unpadder, decryptor = _PADDING.unpadder(), self._cipher.decryptor()
        try:
            padded = decryptor.update(base64.b64decode(ciphertext, validate=True)) + decryptor.finalize()
            plain = unpadder.update(padded) + unpadder.finalize()
        except ValueError:
            raise BadCallbackError("cannot decrypt: check the EncodingAESKey") from None
        end = 20 + int.from_bytes(plain[16:20])
        if end > len(plain) or plain[end:] != self._receiver:
            raise BadCallbackError("meant for another receiver: check the CorpID", 403)
        return plain[20:end]
