"""What a start must not load or work out. `python -m benchmarks.start` measures what that saves."""

import json
import os
import subprocess
import sys
from pathlib import Path

from bot.config.documents import validated
from bot.skills.manifest import Manifest

ROOT = Path(__file__).parents[3]

ASK = """
import gc, json, sys
from bot.cli import main

collections = []
gc.callbacks.append(lambda *_: collections.append("bot.wiring" in sys.modules))
main(["ask", "--demo", "--data", sys.argv[1], "--as", "employee", "我的待办"], standalone_mode=False)

from adapters.im.wecom.bot import Message
from bot.skills.manifest import _check_schema

schemas, built = _check_schema.cache_info().misses, Message.__pydantic_complete__
print(json.dumps({"modules": list(sys.modules), "schemas": schemas, "built": built, "collected": any(collections)}))
"""
UNUSED = """
    alembic celery google.protobuf gunicorn holidays lxml matplotlib numpy openai openpyxl pdfplumber PIL
    prometheus_client python_socks redis rjieba websockets
    adapters.files.documents.cutting adapters.office.dingtalk adapters.office.feishu adapters.office.wecom
    bot.console bot.doctor demo.e9.company demo.e9.schema demo.offices
"""


def test_a_direct_answer_loads_only_what_it_uses(tmp_path):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("XIAOBAN_")}
    for _ in ("makes the data", "finds it"):
        command = [sys.executable, "-c", ASK, tmp_path]
        printed = subprocess.run(command, capture_output=True, text=True, check=True, cwd=ROOT, env=environment).stdout
    started = json.loads(printed.splitlines()[-1])
    assert "来源：我的待办" in printed
    assert set(UNUSED.split()).intersection(started["modules"]) == set()
    assert started["schemas"] < 5 and not started["built"] and not started["collected"]


def test_the_built_in_skills_have_the_sound_schemas_that_a_start_takes_on_trust(office):
    manifests = [skill.manifest for skill in office.bot.gate.catalog.skills.values() if skill.built_in]
    assert len(manifests) > 50
    for manifest in manifests:
        validated(Manifest, manifest.model_dump(include={"name", "description", "parameters", "output"}))
