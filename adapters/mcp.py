"""An MCP server, reached through the official SDK. The SDK is asynchronous, so each server has a thread for it."""

import threading
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

import anyio
import httpx2
import structlog
from anyio.from_thread import start_blocking_portal
from mcp import Client, MCPError, StdioServerParameters, types
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import RequestTimeoutError

from adapters.children import logged_output
from adapters.errors import OutcomeUnknownError, RefusedError, UnavailableError

log = structlog.get_logger()

_MOST_TOOLS = 500
_PROBE_S = 3
_NOT_RUN = (types.INVALID_PARAMS, types.METHOD_NOT_FOUND)
_NOT_LET_IN = (httpx2.codes.UNAUTHORIZED, httpx2.codes.FORBIDDEN)

Json = dict[str, Any]
Way = Literal["handshake", "discovery", "sse"]  # the protocol until 2025, since 2026, and over its first HTTP transport


@dataclass(frozen=True)
class Command:
    """A server that we start. It sees `variables`, and the few such as PATH and HOME that the SDK passes on."""

    words: Sequence[str]
    variables: Mapping[str, str] = field(repr=False)
    folder: Path


@dataclass(frozen=True)
class Address:
    url: str = field(repr=False)
    headers: Mapping[str, str] = field(repr=False)


class McpServer:
    """Connects when it is needed, and again after the server has gone. Tools and results are the protocol's JSON."""

    def __init__(self, name: str, where: Command | Address, start_seconds: float) -> None:
        self._name = name
        self._where = where
        self._start_seconds = start_seconds
        self._loop, self._session = ExitStack(), ExitStack()
        self._portal = self._loop.enter_context(start_blocking_portal(name=f"mcp {name}"))
        self._client: Client | None = None
        self._connecting = threading.Lock()
        self._calls: set[object] = set()  # in flight
        self._http_status = 0  # of the last POST; the SDK's errors leave it out
        self._down = self._closed = False

    def tools(self) -> list[Json]:
        """Raises UnavailableError."""
        with self._connected() as client:
            try:
                return self._portal.call(self._list, client)
            except Exception as error:
                raise self._unavailable(self._cause(error)) from None

    def call(self, tool: str, arguments: Json, seconds: float) -> Json:
        """UnavailableError and RefusedError mean that the tool did not run."""
        deadline = self._portal.call(anyio.current_time) + seconds
        with self._connected() as client:
            if (left := deadline - self._portal.call(anyio.current_time)) <= 0:
                raise UnavailableError(f"the MCP server {self._name} was ready too late for this call")
            try:
                result = self._portal.call(partial(client.call_tool, tool, arguments, read_timeout_seconds=left))
            except RequestTimeoutError:
                raise TimeoutError(f"the MCP server {self._name} did not answer in {seconds:g} s") from None
            except Exception as error:
                if isinstance(error, MCPError) and error.code in _NOT_RUN:
                    raise RefusedError(error.message) from None
                raise OutcomeUnknownError(f"the MCP server {self._name} failed: {self._cause(error)}") from None
        return result.model_dump(mode="json", by_alias=True, exclude_none=True)

    def close(self) -> None:
        with self._connecting:
            self._closed = True
            self._disconnect()
        with suppress(RuntimeError):  # closed before
            self._portal.call(self._portal.stop, True)
        self._loop.close()

    @contextmanager
    def _connected(self) -> Iterator[Client]:
        """A client that has just been answered, so that a write to a dead server is known not to have left."""
        if not self._connecting.acquire(timeout=self._start_seconds):
            raise UnavailableError(f"the MCP server {self._name} is not answering")
        try:
            client = self._answering() or self._connect()
            self._calls.add(token := object())
        finally:
            self._connecting.release()
        try:
            yield client
        finally:
            self._calls.discard(token)

    def _answering(self) -> Client | None:
        if self._client is None:
            return None
        try:
            self._portal.call(self._probe, self._client)
        except Exception as error:
            unavailable = self._unavailable(self._cause(error))
            if self._calls:  # it may only be busy, and reconnecting would cut those calls off
                raise unavailable from None
            self._disconnect()
        else:
            self._note_up()
        return self._client

    def _connect(self) -> Client:
        if self._closed:
            raise UnavailableError("the bot is stopping")
        causes = []
        for way in _ways(self._where):
            try:
                self._client = self._session.enter_context(self._portal.wrap_async_context_manager(self._open(way)))
            except Exception as error:
                causes.append(self._cause(error))
                if not _is_refusal(error) or self._http_status in _NOT_LET_IN:
                    break
            else:
                self._note_up()
                return self._client
        raise self._unavailable(", then ".join(dict.fromkeys(causes)))

    def _disconnect(self) -> None:
        self._client = None
        with suppress(Exception):  # a dead transport raises its failure once more
            self._session.close()

    @asynccontextmanager
    async def _open(self, way: Way) -> AsyncIterator[Client]:
        with anyio.fail_after(self._start_seconds) as starting:
            async with AsyncExitStack() as stack:
                transport = await self._transport(stack, way)
                mode = "auto" if way == "discovery" else "legacy"
                client = Client(transport, mode=mode, cache=None, validate_tool_results=False)
                await stack.enter_async_context(client)
                starting.deadline = float("inf")
                yield client

    async def _transport(self, stack: AsyncExitStack, way: Way) -> Any:
        where = self._where
        if isinstance(where, Command):
            program, *args = where.words
            server = StdioServerParameters(command=program, args=args, env=dict(where.variables), cwd=where.folder)
            return stdio_client(server, errlog=stack.enter_context(logged_output(f"mcp:{self._name}")))
        self._http_status = 0
        http = httpx2.AsyncClient(
            headers=dict(where.headers),
            timeout=httpx2.Timeout(self._start_seconds, read=None),  # each request has its own limit
            event_hooks={"response": [self._note_status]},
        )
        if way == "sse":
            return sse_client(where.url, httpx_client_factory=lambda headers=None, timeout=None, auth=None: http)
        await stack.enter_async_context(http)
        return streamable_http_client(where.url, http_client=http, keep_open_on_network_error=True)

    async def _probe(self, client: Client) -> None:
        with anyio.fail_after(_PROBE_S):
            await client.list_tools()  # every version of the protocol has this; not all have ping

    async def _list(self, client: Client) -> list[Json]:
        tools: list[Json] = []
        cursor = None
        with anyio.fail_after(self._start_seconds):
            while len(tools) <= _MOST_TOOLS:
                page = await client.list_tools(cursor=cursor)
                tools += [tool.model_dump(mode="json", by_alias=True, exclude_none=True) for tool in page.tools]
                if not (cursor := page.next_cursor) and len(tools) <= _MOST_TOOLS:
                    return tools
        raise ValueError(f"it offers more than {_MOST_TOOLS} tools")

    async def _note_status(self, response: httpx2.Response) -> None:
        if response.request.method == "POST":
            self._http_status = response.status_code

    def _note_up(self) -> None:
        if self._down:
            log.warning("mcp server is back", server=self._name)
        self._down = False

    def _unavailable(self, cause: str) -> UnavailableError:
        if not self._down:
            log.error("mcp server is down", server=self._name, error=cause)
        self._down = True
        return UnavailableError(f"the MCP server {self._name} cannot be reached: {cause}")

    def _cause(self, error: BaseException) -> str:
        error = _first(error)
        if isinstance(error, httpx2.HTTPStatusError):
            return f"it answered HTTP {error.response.status_code}"
        if isinstance(network := error.__cause__ or error, httpx2.HTTPError):
            return type(network).__name__  # its text may quote the address, and an address may hold a token
        if isinstance(error, TimeoutError):
            return "it did not answer in time"
        if self._http_status >= httpx2.codes.MULTIPLE_CHOICES:
            return f"it answered HTTP {self._http_status}"
        return str(error) or type(error).__name__


def _ways(where: Command | Address) -> list[Way]:
    """The handshake goes first: a new server refuses it cleanly, but an old one may die or hang on discovery."""
    if isinstance(where, Command):
        return ["handshake", "discovery"]
    if urlsplit(where.url).path.rstrip("/").endswith("/sse"):
        return ["sse", "handshake", "discovery"]
    return ["handshake", "discovery", "sse"]


def _is_refusal(error: BaseException) -> bool:
    """Whether the server is there and said no, so that another way may work."""
    error = _first(error)
    if isinstance(error, MCPError):
        return error.code != types.CONNECTION_CLOSED
    return isinstance(error, httpx2.HTTPStatusError | httpx2.SSEError)


def _first(error: BaseException) -> BaseException:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error
