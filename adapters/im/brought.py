"""The files and pictures that a message brings."""

from collections.abc import Sequence
from dataclasses import replace

from adapters.im.base import Event, ReplyRoute

SPOKEN: ReplyRoute = {"media": "voice"}  # with no `file`, the event's text is the platform's transcript


def bringing(event: Event, files: Sequence[ReplyRoute]) -> Event:
    """The event with these files. Each is what the channel's `download` needs."""
    if not files:
        return event
    return replace(event, kind="text" if event.text.strip() else "file", route=event.route | as_one(files))


def as_one(files: Sequence[ReplyRoute]) -> ReplyRoute:
    return {**files[0], "more": list(files[1:])} if len(files) > 1 else dict(*files)


def brought(event: Event) -> list[ReplyRoute]:
    return [event.route, *event.route.get("more", [])] if "file" in event.route else []
