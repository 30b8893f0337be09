"""The knowledge base at size: indexing, one changed file, searching, and the memory of a bot that does it all.

python benchmarks/knowledge_scale.py [DOCUMENTS]

Each document is 5,000 characters of the handbook's sentences, shuffled, with other figures. So each word of a
question is in hundreds or thousands of passages, which is the hard case. Times are this process's CPU time.
"""

import os
import random
import re
import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path

import yaml

from bot.config import logs
from bot.skills.calls import ASKER, Caller
from demo import launch

LENGTH = 5000


def write(folder, count):
    rng = random.Random(1)
    handbook = "\n".join(path.read_text("utf-8") for path in sorted(launch.CONFIG.with_name("knowledge").iterdir()))
    headings = re.findall(r"^## (?:第.章 )?(.*)", handbook, re.MULTILINE)
    sentences = re.findall(r"[^\s。|#][^\n。|#]*。", re.sub(r"第.{1,3}条 |\d\.\d (?=\D\D)", "", handbook))
    for number in range(count):
        text = f"# 第 {number} 号文件\n"
        while len(text) < LENGTH:
            paragraphs = ("".join(rng.sample(sentences, rng.randint(2, 5))) for _ in range(3))
            body = re.sub(r"\d+", lambda _: str(rng.randint(1, 99)), "\n\n".join(paragraphs))
            text += f"\n## {rng.choice(headings)}\n\n{body}\n"
        path = folder / f"部门{number % 40}" / f"文件{number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text[:LENGTH], "utf-8")
    return path


def cpu(call, *args):
    started = time.process_time()
    call(*args)
    return time.process_time() - started


def main(count):
    logs.configure(40)
    questions = yaml.safe_load(Path(__file__).with_name("knowledge-tuning.yaml").read_text("utf-8"))["questions"]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        last = write(folder / "documents", count)
        os.environ["XIAOBAN_KNOWLEDGE_DIR"] = str(folder / "documents")
        with launch.open_bot(folder) as bot:
            library, caller = bot.library, Caller(bot.identity.by_login("employee"), ASKER, audited=False)

            def ask(query):
                return bot.gate.call("search_knowledge", {"query": query}, caller).result

            print(f"Indexing {count:,} documents: {cpu(library.indexer.sync):.0f} s")
            print(f"Passages: {sum(file.entries for file in library.files()):,}")
            print(f"On disk: {library.file.path.stat().st_size / 2**20:.0f} MB")
            print(f"Looking for changes: {cpu(library.indexer.sync):.2f} s")
            last.write_text(last.read_text("utf-8") + "\n\n无人机须在屋顶起降。", "utf-8")
            print(f"One changed file: {cpu(library.indexer.sync):.2f} s")
            assert "屋顶" in ask("无人机在哪起降").message
            times = [1000 * cpu(ask, question["ask"]) for question in questions]
            median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            print(f"A search: median {median:.0f} ms, p95 {p95:.0f} ms")
            print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000)
