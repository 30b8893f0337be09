"""What a company lets out."""

import re
from dataclasses import dataclass

# Stricter than a browser, which reads `\` as `/` and what stands before `@` as a login.
_ORIGIN = re.compile(r"https?://([a-z0-9_.-]+|\[[0-9a-f:]+\])(?::[0-9]{1,5})?(?:[/?#][^\s<>\"\\]*)?", re.I | re.A)


def host_of(url: str) -> str | None:
    """The host of a plain web address."""
    match = _ORIGIN.fullmatch(url)
    return match[1].lower() if match else None


@dataclass(frozen=True)
class Policy:
    link_hosts: frozenset[str] = frozenset()  # in lower case; `*.example.com` stands for its subdomains
    legacy_tags: frozenset[str] = frozenset({"p", "br", "b"})
    legacy_limit: int = 4000  # bytes in one post

    def allows(self, url: str) -> bool:
        host = host_of(url)
        return host is not None and any(
            host.endswith(allowed[1:]) if allowed.startswith("*.") else host == allowed for allowed in self.link_hosts
        )


DEFAULT = Policy()
