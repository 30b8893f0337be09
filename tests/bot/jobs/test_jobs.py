import threading

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy.dialects import mysql
from sqlalchemy.schema import CreateTable

from bot.jobs import pool
from bot.jobs.queue import LEASE_S, LeaseLostError
from bot.jobs.runner import JobKind
from bot.store import tasks  # noqa: F401
from bot.store.database import newest_revision
from bot.store.records import metadata
from bot.store.tables import inbox, jobs
from bot.turns.turn import Turns
from tests.support.servers import eventually


def add(office, ref, lane=()):
    with office.bot.store.transaction() as tx:
        office.bot.queue.add(tx, "probe", ref, lane)
    return office.rows(jobs)[-1].id


def test_migrations_build_the_declared_schema(any_office):
    any_office.bot.store.migrate()
    with any_office.bot.store.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        assert MigrationContext.configure(connection).get_current_heads() == (newest_revision(),)


def test_json_is_kept_as_text_since_mysql_would_sort_a_tables_columns():
    schema = "".join(str(CreateTable(table).compile(dialect=mysql.dialect())) for table in metadata.tables.values())
    assert "output LONGTEXT" in schema and " JSON" not in schema


def test_a_worker_that_outlived_its_lease_commits_nothing(any_office):
    claimed = []
    any_office.bot.runner.kinds["probe"] = JobKind(claimed.append, "probes")
    job_id = add(any_office, 1)
    any_office.work()
    any_office.bot.runner.run(job_id)
    assert len(claimed) == 1
    any_office.later(LEASE_S + 1)
    frozen, successor = claimed
    with pytest.raises(LeaseLostError), frozen.finish():
        pass
    with successor.finish():
        assert successor.crashes == 1
    assert any_office.rows(jobs) == []


def test_a_running_job_keeps_its_lease(any_office):
    runs = []

    def slow(job):
        runs.append(job)
        for _ in range(3):
            any_office.later(LEASE_S * 0.6)
            any_office.bot.runner.renew_leases()
        with job.finish():
            pass

    any_office.bot.runner.kinds["probe"] = JobKind(slow, "probes")
    add(any_office, 1)
    any_office.work()
    assert len(runs) == 1


def test_a_lane_runs_in_order_and_holds_up_no_other(any_office):
    started = []
    any_office.bot.runner.kinds["probe"] = JobKind(lambda job: started.append(job.ref), "probes")
    for job_id in reversed([add(any_office, 1, ("a",)), add(any_office, 2, ("a",)), add(any_office, 3, ("b",))]):
        any_office.bot.runner.run(job_id)
    assert started == [3, 1]


def test_a_message_that_keeps_crashing_gets_an_apology_and_frees_its_conversation(office, monkeypatch):
    reply = Turns._reply
    monkeypatch.setattr(Turns, "_reply", lambda self, turn: 1 / 0 if turn.event.text == "毒" else reply(self, turn))
    assert office.person("employee").sends(*(office.wecom.message("employee", text) for text in ("毒", "帮助"))) == []
    for _ in range(3):
        office.later(LEASE_S + 1)
    assert ["抱歉" in message.text for message in office.wecom.seen] == [True, False]
    assert all(row.answered_at for row in office.rows(inbox))


def test_a_backlog_of_one_kind_hides_no_other_from_the_sweep(office):
    with office.bot.store.transaction() as tx:
        backlog = {"kind": "schedule", "due_at": 1, "retries": 0, "crashes": 0}
        tx.execute(jobs.insert(), [backlog | {"ref": ref} for ref in range(5000)])
    job_id = add(office, 1)
    assert (job_id, "probe") in office.bot.queue.ready()


def test_a_yielding_pool_starts_nothing_until_the_others_are_calm(monkeypatch):
    monkeypatch.setattr(pool, "_CALM", 1)
    monkeypatch.setattr(pool, "_YIELD_AT_MOST_S", 60)
    turns, answered, fired = pool.Pool(), threading.Event(), threading.Event()
    turns.submit(lambda: answered.wait(60))
    pool.YieldingPool([turns]).submit(fired.set)
    assert not fired.wait(0.1)
    answered.set()
    assert fired.wait(60)


def test_jobs_that_stand_aside_still_count_towards_a_pools_threads(monkeypatch):
    monkeypatch.setattr(pool, "MOST_THREADS", 2)
    turns, started, answered = pool.Pool(places=1), threading.Semaphore(0), threading.Event()

    def wait_for_the_model():
        with pool.standing_aside():
            started.release()
            answered.wait(60)

    for _ in range(3):
        turns.submit(wait_for_the_model)
    assert [started.acquire(timeout=seconds) for seconds in (60, 60, 0.1)] == [True, True, False]
    answered.set()
    assert started.acquire(timeout=60)


def test_a_message_that_was_refused_a_thread_is_answered_after_the_next_sweep(office, monkeypatch):
    def refuse(call):
        raise RuntimeError("can't start new thread")

    office.bot.start(sweep=False)
    with monkeypatch.context() as patch:
        patch.setattr("bot.jobs.threads.start", refuse)
        assert office.post(office.wecom.message("employee", "我的待办")).status_code == 200
    eventually(lambda: office.bot.executor.sweep() or office.wecom.seen)
    assert ["待办" in message.text for message in office.wecom.seen] == [True]


def test_a_pool_lets_go_of_the_threads_that_a_burst_needed(monkeypatch):
    monkeypatch.setattr("bot.jobs.threads._SPARE_FOR_S", 0.01)
    burst, together, threads = pool.Pool(), threading.Barrier(11), []
    for _ in range(10):
        burst.submit(lambda: (threads.append(threading.current_thread()), together.wait(60)))
    together.wait(60)
    for thread in threads:
        thread.join(60)
    assert [thread.is_alive() for thread in threads] == [False] * 10
    burst.submit((ran := threading.Event()).set)
    assert ran.wait(60)
