"""A file's bytes as text."""

import charset_normalizer


def decoded(content: bytes) -> str | None:
    """None unless it is in UTF-8, GBK or UTF-16, which is what offices in China save."""
    text = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "gb18030", "utf_16"], threshold=1).best()
    return None if text is None else str(text)
