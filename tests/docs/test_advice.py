import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_nothing_advises_fetching_our_name_from_an_index():
    """We are not on PyPI, so the name there may be anyone's."""
    files = [
        *ROOT.glob("*.md"),
        *ROOT.glob("docs/**/*.md"),
        *(path for folder in ("adapters", "bot", "demo", "skills") for path in (ROOT / folder).rglob("*.py")),
    ]
    advice = re.compile(r"install (?:-\S+ )*['\"]?xiaoban\b")
    assert [path.name for path in files if advice.search(path.read_text("utf-8"))] == []
