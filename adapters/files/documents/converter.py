"""Word and PowerPoint files of the 97-2003 formats, and RTF, read through LibreOffice where it is installed."""

import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from adapters.files.documents import slides, word
from adapters.files.documents.blocks import Block
from adapters.files.problems import DAMAGED, Problem, UnreadableError, too_large

SECONDS = 60

# A document may link to pictures elsewhere, and may hold macros.
_SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
<prop oor:name="DisableMacrosExecution"><value>true</value></prop>
</item></oor:items>"""


def read_word(content: bytes) -> Iterator[Block]:
    return word.read(_converted(content, "Rich Text Format" if content.startswith(b"{") else "MS Word 97", "docx"))


def read_slides(content: bytes) -> Iterator[Block]:
    return slides.read(_converted(content, "MS PowerPoint 97", "pptx"))


def _converted(content: bytes, source: str, target: str) -> bytes:
    program = shutil.which("soffice")
    if program is None:
        raise UnreadableError(
            Problem(
                "it is in an old format",
                f"save it as .{target}, or install LibreOffice so that soffice is on the PATH",
                f"这是旧版格式，请另存为 {target}",
            )
        )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "user").mkdir()
        (folder / "user/registrymodifications.xcu").write_text(_SETTINGS)
        (folder / "file").write_bytes(content)
        command = [program, f"-env:UserInstallation={folder.as_uri()}", "--headless", f"--infilter={source}"]
        with subprocess.Popen(
            [*command, "--convert-to", target, "file"],
            cwd=folder,
            env={"PATH": os.environ.get("PATH", os.defpath), "HOME": name, "TMPDIR": name},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # it starts further processes, which must end with it
        ) as process:
            try:
                process.wait(SECONDS)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                raise too_large(f"it takes more than {SECONDS} s to convert", f"文件在 {SECONDS} 秒内读不完") from None
        if not (result := folder / f"file.{target}").exists():
            raise UnreadableError(DAMAGED)
        return result.read_bytes()
