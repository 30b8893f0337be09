"""People listed by hand, in xiaoban.yaml or a CSV file."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from adapters.errors import ConfigError
from adapters.files.tables import read_csv
from bot.config.documents import validated
from bot.config.file import IdentityConfig, Listed

_HEADINGS = {
    "login": ("登录名", "账号"),
    "name": ("姓名",),
    "department": ("部门",),
    "title": ("岗位", "职位"),
    "manager": ("上级", "直属上级", "直接上级"),
    "roles": ("角色",),
    "active": ("在职",),
}
_YES_OR_NO = {"是": "yes", "在职": "yes", "否": "no", "离职": "no"}


def load_roster(config: IdentityConfig, platforms: Mapping[str, Iterable[str]]) -> list[Listed]:
    """`platforms` gives, for each platform, the other headings that its column of ids may have."""
    people = config.people + (_read(config.csv, platforms) if config.csv else [])
    for person in people:
        if unknown := set(person.ids) - set(platforms):
            raise ConfigError(f"{person.login} has an id for {min(unknown)}; the platforms are {', '.join(platforms)}")
    return people


def _read(path: Path, platforms: Mapping[str, Iterable[str]]) -> list[Listed]:
    columns = {name: field for field, names in {**_HEADINGS, **platforms}.items() for name in (field, *names)}
    people, place = [], str(path)
    try:
        for line, row in read_csv(path, columns, key="login"):
            place = f"{path}, line {line}"
            ids = {platform: row.pop(platform) for platform in platforms if platform in row}
            roles = re.findall(r"[^\s,;|，；、]+", row.pop("roles", ""))
            active = row.pop("active", "yes")
            people.append(
                validated(Listed, row | {"ids": ids, "roles": roles, "active": _YES_OR_NO.get(active, active)})
            )
    except (OSError, ValueError) as error:
        raise ConfigError(f"{place}: {error}") from None
    return people
