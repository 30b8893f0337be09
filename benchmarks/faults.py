"""Two web processes, two workers and two clocks on MariaDB and Redis, while a seeded schedule breaks them.

python -m benchmarks.faults [--seed 1] [--short] [--keep DIR]

It exits with 1 if a promise was broken. Every process that it signals is one that it started.
"""

import argparse
import json
import math
import os
import random
import re
import signal
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import httpx2
import redis
import sqlalchemy as sa
from honcho.environ import parse_procfile

from bot.jobs.queue import LEASE_S
from bot.turns.replies import SORRY
from tests.support import servers
from tests.support.site import BATCH, FOR_THE_MODEL, PROCFILE, Site

MODEL_S, SEND_S = 0.25, 0.1
FREEZE_S, OUTAGE_S = LEASE_S + 2, 2
PATIENCE_S = 60
FIRST_NUMBER, FIRST_BILL = 10_000, 50_000
# All that a turn promises once its process has died under it three times, or has stood still past its time limit.
APOLOGIES = (SORRY, "这个问题花的时间太长", "系统响应太慢")
BROKEN_PROMISES = (
    "unanswered",
    "out_of_order",
    "written_twice",
    "written_unconfirmed",
    "confirmed_but_dropped",
    "outcome_untold",
    "outcome_untrue",
    "jobs_left",
    "processes_that_died",
)


@dataclass(frozen=True)
class Plan:
    people: int
    messages_each: int
    seconds: float
    unconfirmed_every: int  # one in so many people also asks for a card that they never confirm
    faults: dict[str, int]  # how often each method of Cluster strikes


_EACH_ONCE = dict.fromkeys(["kill_worker", "freeze_worker", "flush_redis", "restart_redis", "restart_mysql"], 1)
SHORT = Plan(10, 5, 6, 1, _EACH_ONCE)
FULL = Plan(100, 10, 150, 3, dict.fromkeys(_EACH_ONCE, 2) | {"kill_worker": 8})


class Cluster(ExitStack):
    """The Procfile's own commands, under a supervisor that starts again whatever has ended."""

    def __init__(self, folder, people):
        super().__init__()
        self._folder, self._people = folder, people
        self._killed, self._frozen, self._ending = set(), set(), threading.Event()
        self._restarting = defaultdict(threading.Lock)
        self.died = 0

    def start(self):
        self.mysql = self.enter_context(servers.mariadb_server(self._subfolder("mariadb")))
        self.redis = self.enter_context(servers.redis_server(self._subfolder("redis")))
        database_url = servers.new_database(self.mysql)
        self.database = sa.create_engine(database_url, poolclass=sa.NullPool)
        redis_url = f"redis://127.0.0.1:{self.redis.port}/0"
        self.site = self.enter_context(Site(self._folder, self._people, database_url, redis_url))
        self.site.model_seconds = MODEL_S
        for platform in self.site.platforms:
            platform.delay = SEND_S

        release = self._run("release", 1)
        assert release.popen.wait() == 0, release.log.read_text()
        self.ports = [servers.free_port(), servers.free_port()]
        # Without an address for presses, DingTalk's buttons would only type the card's code.
        self.site.environment["XIAOBAN_PUBLIC_URL"] = f"http://127.0.0.1:{self.ports[0]}"
        webs = [self._run("web", number, PORT=str(port)) for number, port in enumerate(self.ports, 1)]
        self.workers = [self._run("worker", number) for number in (1, 2)]
        processes = [*webs, *self.workers, *(self._run("clock", number) for number in (1, 2))]
        for process in processes:
            servers.eventually(partial(_is_ready, process))
        supervisor = threading.Thread(target=self._supervise, args=(processes,))
        supervisor.start()
        self.callback(supervisor.join)
        self.callback(self._ending.set)

    def kill_worker(self, worker):
        self._killed.add(worker.popen.pid)
        _signal(worker.popen.pid, signal.SIGKILL)

    def freeze_worker(self, worker):
        self._frozen.add(pid := worker.popen.pid)
        _signal(pid, signal.SIGSTOP)
        self._ending.wait(FREEZE_S)
        _signal(pid, signal.SIGCONT)
        self._frozen.discard(pid)

    def flush_redis(self, _worker):
        servers.eventually(self._flushes)

    def restart_redis(self, _worker):
        self._restart(self.redis)

    def restart_mysql(self, _worker):
        self._restart(self.mysql)

    def victim(self, choice):
        """The worker that is in the middle of a write, if one starts within a second."""
        paid, until = len(self.site.payments()), time.monotonic() + 1
        while len(self.site.payments()) == paid and time.monotonic() < until:
            time.sleep(0.02)
        writers = {pid for _, pid in self.site.payments()[paid:]}
        awake = [worker for worker in self.workers if worker.popen.pid not in self._frozen] or self.workers
        return next((worker for worker in awake if worker.popen.pid in writers), awake[choice % len(awake)])

    def rows(self, statement):
        with self.database.connect() as connection:
            return connection.exec_driver_sql(statement).all()

    def _restart(self, server):
        with self._restarting[server]:
            server.kill()
            time.sleep(OUTAGE_S)
            server.start()

    def _flushes(self):
        with suppress(redis.ConnectionError), redis.Redis(host="127.0.0.1", port=self.redis.port) as client:
            return client.flushall()

    def _run(self, role, number, **variables):
        command = ["sh", "-c", parse_procfile(PROCFILE.read_text()).processes[role]]
        log = self._folder / f"{role}.{number}.log"
        process = servers.Process(command, None, log, cwd=self._folder, env=self.site.environment | variables)
        self.callback(process.kill)
        return process

    def _supervise(self, processes):
        while not self._ending.wait(0.2):
            for process in processes:
                if process.popen.poll() is not None:
                    # One that starts while MySQL is down says so and exits, as it should.
                    refused = "cannot prepare the database" in process.log.read_text().splitlines()[-1]
                    self.died += process.popen.pid not in self._killed and not refused
                    process.start()

    def _subfolder(self, name):
        (self._folder / name).mkdir()
        return self._folder / name


def _is_ready(process):
    assert process.popen.poll() is None, process.log.read_text()
    return re.search('"event": "(ready|listening)"', process.log.read_text())


def _signal(pid, number):
    with suppress(ProcessLookupError):
        os.killpg(pid, number)


class Staff:
    """Each person sends their messages, and confirms one card. Some also ask for a bill that they never confirm.

    They are dealt to the platforms in turn, and two in five have a batch of bills on their card.
    """

    def __init__(self, cluster, plan, seed):
        self._cluster, self._plan, self._seed = cluster, plan, seed
        self._platforms = cluster.site.platforms
        self.http = httpx2.Client(timeout=5, trust_env=False)  # WeCom waits as long
        self.asked = defaultdict(dict)  # for each person, when each number was acknowledged
        self.confirmed, self.unconfirmed, self.retried = {}, [], []

    def talk(self, index, login, started):
        plan, chance = self._plan, random.Random(f"{self._seed} talk {index}")
        moments = sorted(chance.uniform(0, plan.seconds) for _ in range(plan.messages_each))
        for number, moment in enumerate(moments, FIRST_NUMBER + index * plan.messages_each):
            _sleep_until(started + moment)
            text = chance.choice([f"计算 {number}+0", FOR_THE_MODEL.format(number)])
            self._deliver(self._platform(index).message(login, text), chance)
            self.asked[login][number] = time.monotonic()

    def pay(self, index, login, started):
        chance, bill = random.Random(f"{self._seed} pay {index}"), FIRST_BILL + 10 * index
        platform, count = self._platform(index), BATCH if index % 5 < 2 else 1
        _sleep_until(started + self._plan.seconds * index / self._plan.people)
        if card := self._card_for(platform, login, bill, count, chance):
            self.confirmed |= dict.fromkeys(range(bill, bill + count), card)
            for _ in range(2):  # an impatient double press
                self._deliver(platform.press(login, card, "确认"), chance)
        # Counted within the platform, so that each has cards that are ignored, cancelled and pressed by another.
        turn, skips = divmod(index // len(self._platforms), self._plan.unconfirmed_every)
        if not skips and (card := self._card_for(platform, login, bill + count, 1, chance)):
            self.unconfirmed.append(bill + count)
            if press := [None, (login, card, "取消"), (_login(index - 1), card, "确认")][turn % 3]:
                self._deliver(platform.press(*press), chance)

    def _platform(self, index):
        return self._platforms[index % len(self._platforms)]

    def _card_for(self, platform, login, bill, count, chance):
        self._deliver(platform.message(login, f"合并结清 {bill}" if count > 1 else f"支付账单 {bill}"), chance)
        seen = platform.seen
        return _wait(
            self._cluster.site, lambda: next((one for one in seen if one.buttons and str(bill) in one.text), None)
        )

    def _deliver(self, callback, chance):
        """To either web process, again and again until one acknowledges it."""
        path, deadline = callback.pop("path"), time.monotonic() + PATIENCE_S
        ports = chance.sample(self._cluster.ports, 2)
        while time.monotonic() < deadline:
            with suppress(httpx2.HTTPError):
                if self.http.post(f"http://127.0.0.1:{ports[0]}{path}", **callback).status_code == 200:
                    return
            self.retried.append(path)
            ports.reverse()
            time.sleep(0.5)
        raise TimeoutError("no web process acknowledges")


def _login(index):
    return f"staff{index}"


def _sleep_until(moment):
    time.sleep(max(0, moment - time.monotonic()))


def _wait(site, condition):
    """Gives up once the platforms have heard nothing for a long time. What has not happened shows in the report."""
    began = time.monotonic()
    while not (outcome := condition()):
        latest = [message for platform in site.platforms for message in platform.seen[-1:]]
        if time.monotonic() > max([began, *(message.at for message in latest)]) + PATIENCE_S:
            break
        time.sleep(0.2)
    return outcome


def schedule(plan, seed):
    """Each fault's moment, name, and which worker it takes if none is writing."""
    chance = random.Random(seed)
    names = [name for name, times in plan.faults.items() for _ in range(times)]
    chance.shuffle(names)
    slot = plan.seconds / len(names)
    return [(slot * (place + chance.random() / 2), name, chance.randrange(2)) for place, name in enumerate(names)]


def run(folder, plan, seed):
    people = [_login(index) for index in range(plan.people)]
    with Cluster(folder, people) as cluster:
        cluster.start()
        staff, started = Staff(cluster, plan, seed), time.monotonic()
        cluster.enter_context(staff.http)

        def strike(moment, name, choice):
            _sleep_until(started + moment)
            getattr(cluster, name)(cluster.victim(choice))

        faults = schedule(plan, seed)
        with ThreadPoolExecutor(2 * plan.people + len(faults)) as threads:
            tasks = [threads.submit(strike, *fault) for fault in faults]
            for index, login in enumerate(people):
                tasks += [threads.submit(act, index, login, started) for act in (staff.talk, staff.pay)]
        for task in tasks:
            task.result()
        _wait(cluster.site, lambda: not _jobs_left(cluster))
        return _report(cluster, staff, plan, started)


def _jobs_left(cluster):
    return cluster.rows("SELECT COUNT(*) FROM jobs WHERE kind IN ('turn', 'press', 'write', 'send')")[0][0]


def _report(cluster, staff, plan, started):
    """Judged by what the platforms heard and by the file of payments. The bot's tables add only the last counts."""
    heard, said, platforms = defaultdict(list), Counter(), cluster.site.platforms
    seen = [message for platform in platforms for message in platform.seen]
    for message in seen:
        if number := re.search(r"\b\d{5}\b", message.text):
            said[message.to, message.text] += 1
            if int(number[0]) < FIRST_BILL:
                heard[message.to].append((int(number[0]), message.at))
    apologies = Counter(message.to for message in seen if message.text.startswith(APOLOGIES))
    missing = Counter(login for login, asked in staff.asked.items() for _ in asked.keys() - dict(heard[login]).keys())
    waits, out_of_order, late_repeats = [], 0, 0
    for login, asked in staff.asked.items():
        first, newest = set(), 0
        for number, at in heard[login]:
            out_of_order += number < newest and number not in first
            late_repeats += number < newest and number in first
            waits += [] if number in first else [at - asked[number]]
            first.add(number)
            newest = max(newest, number)
    waits = sorted(waits) or [math.inf]
    paid = Counter(bill for bill, _ in cluster.site.payments())
    told = {bill: _outcome(bill, card, seen) for bill, card in staff.confirmed.items()}
    cards = {card.card_id: card for card in staff.confirmed.values()}
    return {
        "faults": plan.faults,
        "seconds": round(time.monotonic() - started),
        "messages": sum(map(len, staff.asked.values())),
        "unanswered": (missing - apologies).total(),
        "answered_by_apology": (missing & apologies).total(),
        "out_of_order": out_of_order,
        "repeated_sends": sum(said.values()) - len(said),
        "repeats_after_a_later_answer": late_repeats,
        "callbacks_sent_again": len(staff.retried),
        "median_wait_s": round(waits[len(waits) // 2], 1),
        "longest_wait_s": round(waits[-1], 1),
        "cards_confirmed": {type(each).__name__: sum(bool(each.card(key)) for key in cards) for each in platforms},
        "confirmed": len(told),
        "never_confirmed": len(staff.unconfirmed),
        "written": len(paid),
        "written_twice": sum(times > 1 for times in paid.values()),
        "written_unconfirmed": len(paid.keys() - told.keys()),
        "confirmed_but_dropped": sum(outcome == "not done" for outcome in told.values()),
        "outcomes": dict(Counter(told.values())),
        "outcome_untold": plan.people - sum(bool(card.status) for card in cards.values()),
        "outcome_untrue": sum(
            (outcome == "done") != (bill in paid) for bill, outcome in told.items() if outcome != "unknown"
        ),
        "undelivered": dict(cluster.rows("SELECT kind, COUNT(*) FROM outbox WHERE state = 'undelivered' GROUP BY 1")),
        "jobs_left": _jobs_left(cluster),
        "processes_that_died": cluster.died,
    }


def _outcome(bill, card, seen):
    """What its owner was told: by the card, or by the report on a batch whose bills ended differently."""
    reports = "\n".join(message.text for message in seen if message.to == card.to)
    if "已完成" in card.status or f"账单 {bill} 已支付" in reports:
        return "done"
    return "unknown" if "结果待核实" in card.status or re.search(f"（{bill}）：.*没能确认", reports) else "not done"


def broken(report):
    return {name: report[name] for name in BROKEN_PROMISES if report[name]}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--short", action="store_true", help="the form that the test suite runs")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the logs in this new folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        if options.keep:
            options.keep.mkdir()
        report = run((options.keep or Path(temporary)).resolve(), SHORT if options.short else FULL, options.seed)
    for name, value in report.items():
        print(f"{name:<30}{json.dumps(value, ensure_ascii=False)}")
    sys.exit(f"broken: {', '.join(broken(report))}" if broken(report) else 0)


if __name__ == "__main__":
    main()
