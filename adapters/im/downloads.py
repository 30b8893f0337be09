"""Fetching a file that someone sent."""

import mimetypes
from email.message import Message
from urllib.parse import unquote

import httpx2

from adapters.errors import RefusedError, UnavailableError
from egress.files import File

LARGEST_MB = 10


class TooLargeError(RefusedError):
    pass


def download(url: str, name: str = "") -> File:
    """Stops reading at the limit. Errors never quote the URL, which is all that it takes to get the file."""
    content = bytearray()
    try:
        with httpx2.stream("GET", url, timeout=10) as response:
            if not response.is_success:
                raise RefusedError(f"the download answered HTTP {response.status_code}")
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > LARGEST_MB * 2**20:
                    raise TooLargeError(f"the file is over {LARGEST_MB} MB")
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise UnavailableError(f"the download failed ({type(error).__name__})") from None
    headers = Message()
    headers["Content-Disposition"] = response.headers.get("content-disposition", "")
    name = name or unquote(headers.get_filename("文件"))
    return File(name, bytes(content), mimetypes.guess_type(name)[0] or "application/octet-stream")
