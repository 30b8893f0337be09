"""Fetching a file that someone sent."""

import mimetypes
from collections.abc import Callable, Mapping
from email.message import Message
from urllib.parse import unquote

import httpx2

from adapters.errors import RefusedError, UnavailableError
from egress.files import File

LARGEST_MB = 10


class TooLargeError(RefusedError):
    pass


def download(
    url: str,
    name: str = "",
    headers: Mapping[str, str] | None = None,
    check: Callable[[httpx2.Response], object] | None = None,
) -> File:
    """Stops reading at the limit. Errors never quote the URL, which may be all that it takes to get the file.

    `check` is shown a failed reply, so that it can raise the platform's own error.
    """
    content = bytearray()
    try:
        with httpx2.stream("GET", url, headers=headers, timeout=10) as response:
            if not response.is_success:
                if check:
                    response.read()
                    check(response)
                raise RefusedError(f"the download answered HTTP {response.status_code}")
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > LARGEST_MB * 2**20:
                    raise TooLargeError(f"the file is over {LARGEST_MB} MB")
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise UnavailableError(f"the download failed ({type(error).__name__})") from None
    about = Message()
    about["Content-Disposition"] = response.headers.get("content-disposition", "")
    about["Content-Type"] = response.headers.get("content-type", "application/octet-stream")
    name = name or unquote(about.get_filename("文件"))
    return File(name, bytes(content), mimetypes.guess_type(name)[0] or about.get_content_type())
