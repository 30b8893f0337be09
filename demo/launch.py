"""Starting the real bot against the demo company.

Imports wait until they are needed, since gunicorn's master process also loads this module.
"""

import os
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flask import Flask

    from bot.app import Bot

CONFIG = Path(__file__).with_name("xiaoban.yaml")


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
def open_bot(folder: Path) -> Iterator["Bot"]:
    import sqlalchemy as sa

    from adapters.im.local import Browser
    from bot.wiring.build import build
    from demo.e9.api import E9StandIn
    from demo.loopback import serving

    e9_url = f"sqlite:///{_company_file(folder)}"
    e9 = E9StandIn(sa.create_engine(e9_url, poolclass=sa.NullPool))
    with serving(e9.app) as e9_base:
        os.environ.setdefault("XIAOBAN_CONFIG", str(CONFIG))
        os.environ.setdefault("XIAOBAN_KNOWLEDGE_DIR", str(CONFIG.with_name("knowledge")))
        # Whatever the environment says, the demo touches no real database, Redis or E9.
        os.environ.update(
            e9.settings(e9_base),
            XIAOBAN_DATA_DIR=str(folder),
            XIAOBAN_DATABASE_URL=f"sqlite:///{folder / 'demo.sqlite3'}",
            XIAOBAN_E9_DATABASE_URL=e9_url,
            XIAOBAN_REDIS_URL="",
        )
        with closing(build([Browser()])) as bot:
            yield bot


def serve(port: int, data: Path | None, open_browser: bool) -> None:
    from bot.server import Server

    url = f"http://127.0.0.1:{port}/"

    @contextmanager
    def open_app() -> Iterator["Flask"]:
        from bot.web import create_app
        from demo.chat import page

        with data_folder(data) as folder, open_bot(folder) as bot:
            app = create_app(bot)
            page.add_to(app, bot)
            bot.start()
            print(f"小办 is running at {url} (Ctrl-C stops it)", flush=True)
            if open_browser:
                threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
            yield app

    Server(open_app, "127.0.0.1", port).run()


def _company_file(folder: Path) -> Path:
    import sqlalchemy as sa

    from demo.e9.company import generate

    path = folder / "e9.sqlite3"
    if not path.exists():
        unfinished = folder / f"e9.{os.getpid()}.tmp"  # an interrupted start must not leave half a company
        generate(sa.create_engine(f"sqlite:///{unfinished}", poolclass=sa.NullPool))
        unfinished.replace(path)
    return path
