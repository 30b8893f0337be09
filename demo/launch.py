"""Starting the real bot against the demo company."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.request import getproxies

import sqlalchemy as sa
import yaml
from sqlalchemy import Engine

from adapters.im.base import Channel
from adapters.im.local import Browser
from bot.config.documents import read_yaml
from bot.config.file import load_config
from bot.wiring.assembled import Bot
from bot.wiring.build import build
from demo.chat.mailbox import receiving
from demo.e9.api import E9StandIn
from demo.erp import data
from demo.erp.api import Erp
from demo.loopback import serving
from demo.sales import data as sales

CONFIG = Path(__file__).with_name("xiaoban.yaml")
HOOK_SECRET = "demo-hook-secret"

_DOCUMENTS = "XIAOBAN_KNOWLEDGE_DIR"


@contextmanager
def data_folder(given: Path | None) -> Iterator[Path]:
    """The folder to keep the demo's data in: the one given, or a temporary one."""
    if named := given or os.environ.get("XIAOBAN_DATA_DIR"):
        Path(named).mkdir(parents=True, exist_ok=True)
        yield Path(named).resolve()
    else:
        with tempfile.TemporaryDirectory(prefix="xiaoban-demo-") as folder:
            yield Path(folder)


@contextmanager
def open_bot(folder: Path, office: str | None = None) -> Iterator[Bot]:
    e9_database = _database(folder / "e9.sqlite3", _generate_e9)
    e9, erp = E9StandIn(e9_database), Erp(_database(folder / "erp.sqlite3", data.generate))
    with serving(e9.app) as e9_base, serving(erp.app) as erp_base, receiving(folder) as mail:
        os.environ.setdefault("XIAOBAN_CONFIG", str(CONFIG))
        os.environ.setdefault("XIAOBAN_EVALS_DIR", str(CONFIG.with_name("evals")))
        os.environ.setdefault("XIAOBAN_SKILLS_PATH", str(sales.SKILLS))
        os.environ.setdefault("XIAOBAN_HOOK_TICKET_SECRET", HOOK_SECRET)
        # Whatever the environment says, the demo touches no real database, Redis, E9 or mail server.
        os.environ.update(
            e9.settings(e9_base) | erp.settings(erp_base) | mail,
            XIAOBAN_DATA_DIR=str(folder),
            XIAOBAN_DATABASE_URL=f"sqlite:///{folder / 'demo.sqlite3'}",
            XIAOBAN_E9_DATABASE_URL=str(e9_database.url),
            XIAOBAN_REDIS_URL="",
            DEMO_SALES_URL=str(_database(folder / "sales.sqlite3", sales.generate).url),
            no_proxy=",".join(filter(None, [getproxies().get("no"), "127.0.0.1"])),  # where its stand-ins listen
        )
        with (
            _handbook(folder),
            _kept_in(office, folder, e9_database) as closed,
            closing(build([Browser(folder / "uploads"), *closed])) as bot,
        ):
            if bot.address_sync:
                bot.address_sync.ensure_copy()
            yield bot


@contextmanager
def _kept_in(office: str | None, folder: Path, company: Engine) -> Iterator[list[Channel]]:
    """Moves the company from E9 to that platform's stand-in, and gives the channel that closes its chat."""
    if office is None or office == "e9":
        yield []
        return
    from demo.offices.approvals import templates  # only now: the three stand-ins are slow to import
    from demo.offices.platform import CALLS_PER_SECOND, ClosedChat, PlatformStandIn

    checked = load_config(Path(os.environ["XIAOBAN_CONFIG"]))
    config: dict[str, Any] = read_yaml(checked.source.text) | {"office": office}
    staff = {"directory": office, "csv": None, "sync_calls_per_second": CALLS_PER_SECOND}
    config["identity"] = (config.get("identity") or {}) | staff
    packs = config["packs"] = config.get("packs") or {}
    packs["office"] = templates.options_on(office) | (packs.get("office") or {})
    (path := folder / f"xiaoban-{office}.yaml").write_text(
        yaml.safe_dump(config, allow_unicode=True, sort_keys=False), "utf-8"
    )
    platform = PlatformStandIn(office, company)
    with serving(platform.app) as base:
        no_e9 = {name: "" for name in os.environ if name.startswith("XIAOBAN_E9_")}
        os.environ.update(no_e9 | platform.settings(base), XIAOBAN_CONFIG=str(path))
        yield [ClosedChat(office)]


@contextmanager
def _handbook(folder: Path) -> Iterator[None]:
    """Unless another folder is named, a copy of the demo's documents, which the console may change."""
    if os.environ.get(_DOCUMENTS):
        yield
        return
    if not (copy := folder / "knowledge").exists():
        Path(shutil.copytree(CONFIG.with_name("knowledge"), copy.with_suffix(f".{os.getpid()}.tmp"))).replace(copy)
    os.environ[_DOCUMENTS] = str(copy)
    try:
        yield
    finally:
        os.environ.pop(_DOCUMENTS, None)


def _generate_e9(engine: Engine) -> None:
    from demo.e9 import company  # only now: it is slow to import, and a data folder needs it once

    company.generate(engine)


def _database(path: Path, generate: Callable[[Engine], None]) -> Engine:
    def engine(file: Path) -> sa.Engine:
        return sa.create_engine(sa.URL.create("sqlite", database=str(file)), poolclass=sa.NullPool)

    if not path.exists():
        unfinished = path.with_suffix(f".{os.getpid()}.tmp")  # an interrupted start must not leave half a company
        generate(engine(unfinished))
        unfinished.replace(path)
    return engine(path)
