"""Photos and screenshots as people send them. Call `opened` and `as_jpeg` in a process apart."""

import io
import re
from typing import TYPE_CHECKING

from adapters.files.problems import as_unreadable, too_large

if TYPE_CHECKING:
    from PIL import Image

MOST_MEGAPIXELS = 60

_SIGNATURES = {
    "jpeg": rb"\xff\xd8\xff",
    "png": rb"\x89PNG",
    "webp": rb"RIFF....WEBP",
    "bmp": rb"BM....\0\0\0\0",
    "gif": rb"GIF8[79]a",
}


def picture_format(content: bytes) -> str:
    """Such as jpeg, or "" if it is no picture that we can open."""
    return next((name for name, start in _SIGNATURES.items() if re.match(start, content, re.DOTALL)), "")


def opened(content: bytes) -> "Image.Image":
    """Upright, in RGB, and on white where it was transparent."""
    from PIL import Image, ImageOps  # heavy, and the bot's own process never needs it

    Image.MAX_IMAGE_PIXELS = None  # our own limit is lower, and says what to do
    picture = Image.open(io.BytesIO(content), formats=["JPEG", "PNG", "WEBP", "BMP", "GIF"])
    if picture.width * picture.height > MOST_MEGAPIXELS * 10**6:
        raise too_large(f"it has more than {MOST_MEGAPIXELS} megapixels", f"图片超过 {MOST_MEGAPIXELS * 100} 万像素")
    upright = ImageOps.exif_transpose(picture)
    if upright.has_transparency_data:
        upright = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright.convert("RGBA"))
    return upright.convert("RGB")


def as_jpeg(content: bytes, longest_side: int) -> bytes:
    with as_unreadable():
        picture, saved = opened(content), io.BytesIO()
        picture.thumbnail((longest_side, longest_side))
        picture.save(saved, "JPEG", quality=85)
    return saved.getvalue()
