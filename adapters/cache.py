"""Redis, for what is shared between processes and may be lost."""

import json
from typing import Any

import redis
import structlog
from redis.backoff import NoBackoff
from redis.retry import Retry

log = structlog.get_logger()


class Cache:
    """JSON values with an expiry. While Redis is down, nothing is found and nothing is kept."""

    def __init__(self, url: str | None) -> None:
        if url:
            self.redis = redis.Redis.from_url(
                url, socket_timeout=1, socket_connect_timeout=1, retry=Retry(NoBackoff(), 1)
            )
        else:
            import fakeredis  # slow to import, and unused beside a real server

            self.redis = fakeredis.FakeRedis(server=fakeredis.FakeServer())

    def get(self, key: str) -> Any:
        stored = self._run("get", key)
        return None if stored is None else json.loads(stored)

    def set(self, key: str, value: Any, seconds: float) -> None:
        self._run("set", key, json.dumps(value, ensure_ascii=False), px=max(1, round(seconds * 1000)))

    def delete(self, key: str) -> None:
        self._run("delete", key)

    def close(self) -> None:
        self.redis.close()

    def _run(self, command: str, key: str, *args: Any, **options: Any) -> Any:
        try:
            return getattr(self.redis, command)(f"xiaoban:{key}", *args, **options)
        except redis.RedisError as error:
            log.warning("redis is unavailable", error=type(error).__name__)
            return None
