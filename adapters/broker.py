"""Celery on Redis, carrying one kind of message: "look at row N". Any of them may be lost or repeated."""

import os
import queue
import secrets
import ssl
import threading
from collections.abc import Callable
from contextlib import suppress

import structlog
from celery import Celery  # type: ignore[import-untyped]
from celery.worker import state  # type: ignore[import-untyped]

from adapters.cache import PREFIX

log = structlog.get_logger()

QUEUE = "offers"

_TASK = "xiaoban.look"
_MOST_UNSENT = 5000


class Broker:
    def __init__(self, url: str) -> None:
        self._app = Celery("xiaoban", set_as_current=False, fixups=[])
        self._app.conf.update(
            broker_read_url=url,
            broker_write_url=url,
            # Left alone, Celery checks no certificate.
            broker_use_ssl=url.startswith("rediss:") and {"ssl_cert_reqs": ssl.CERT_REQUIRED},
            broker_transport_options={
                "ack_emulation": False,  # leases do that
                "socket_connect_timeout": 2,
                "socket_timeout": 5,
                "socket_keepalive": True,
                "max_retries": 0,
            },
            broker_connection_retry_on_startup=True,
            broker_connection_max_retries=None,
            task_default_queue=PREFIX + QUEUE,
            task_ignore_result=True,
            task_publish_retry=False,
            worker_enable_remote_control=False,
            worker_prefetch_multiplier=0,
            worker_cancel_long_running_tasks_on_connection_loss=False,
        )
        self._unsent: queue.Queue[tuple[int, str] | None] = queue.Queue(_MOST_UNSENT)
        self._publisher = threading.Thread(target=self._publish, name="broker", daemon=True)
        self._publisher.start()

    def tell(self, job_id: int, kind: str) -> None:
        """Returns at once, so that a Redis that hangs delays no acknowledgement."""
        with suppress(queue.Full):
            self._unsent.put_nowait((job_id, kind))

    def listen(self, look: Callable[[int, str], None], ready: Callable[[], None]) -> bool:
        """Calls `look` for each message until `stop_listening`. False if Celery gave up first."""

        def task(job_id: int, kind: str) -> None:
            look(job_id, kind)

        self._app.task(task, name=_TASK, shared=False)
        self._app.set_default()  # where the pool looks for the task
        worker = self._app.WorkController(
            pool_cls="solo",
            concurrency=1,
            hostname=f"xiaoban@{secrets.token_hex(4)}",
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
            ready_callback=lambda _consumer: ready(),
        )
        worker.start()
        return state.should_stop is not None

    def stop_listening(self) -> None:
        state.should_stop = os.EX_OK

    def close(self) -> None:
        with suppress(queue.Full):
            self._unsent.put_nowait(None)
        self._publisher.join(1)

    def _publish(self) -> None:
        failing = False
        while offer := self._unsent.get():
            try:
                self._app.send_task(_TASK, offer, ignore_result=True)
                failing = False
            except Exception as error:  # kombu's, Redis's or the socket's
                if not failing:
                    log.warning("redis is unavailable, so work waits for the sweep", error=type(error).__name__)
                failing = True
