"""A ticket desk as a real MCP server. With a port as its argument it speaks HTTP, and otherwise stdio."""

import os
import sys
from datetime import datetime
from enum import StrEnum
from pathlib import Path

import anyio
import uvicorn
from mcp.server.mcpserver import Image, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from mcp_types.version import LATEST_MODERN_VERSION
from starlette.responses import Response

TOKEN = "desk-token-1"

server = MCPServer("desk", log_level="CRITICAL")


class State(StrEnum):
    OPEN = "open"
    CLOSED = "closed"


@server.tool()
def list_tickets(state: State = State.OPEN, limit: int | None = None, since: datetime | None = None) -> list[dict]:
    """List tickets."""
    return [{"工单": number, "状态": state, "起": since and since.isoformat()} for number in (41, 42, 43)][:limit]


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def close_ticket(ticket: int) -> str:
    """Close a ticket."""
    if ticket == 404:
        raise ToolError("没有这张工单")
    with Path("closed.txt").open("a") as closed:
        closed.write(f"{ticket} ")
    if ticket == 666:
        os._exit(1)
    return f"工单 {ticket} 已关闭"


@server.tool(name="desk.about")
def about() -> dict[str, int | list[str]]:
    return {"pid": os.getpid(), "variables": [name for name in os.environ if "TOKEN" in name or "XIAOBAN" in name]}


@server.tool(structured_output=False)
async def note(text: str, times: int = 1):
    if text == "hang":
        await anyio.sleep(60)
    if text == "fail":
        raise ToolError("没有这条备注")
    return [text * times, Image(data=b"png", format="png")]


def serve_http(port):
    streamable, sse = server.streamable_http_app(), server.sse_app(sse_path="/events")

    async def app(scope, receive, send):
        path = scope.get("path", "")
        if path.startswith(("/events", "/messages")):
            return await sse(scope, receive, send)
        if path == "/newest":  # a server that has dropped the handshake
            if (b"mcp-protocol-version", LATEST_MODERN_VERSION.encode()) not in scope["headers"]:
                return await Response(status_code=400)(scope, receive, send)
            scope = scope | {"path": "/mcp"}
        return await streamable(scope, receive, send)

    async def guarded(scope, receive, send):
        allowed = scope["type"] != "http" or (b"authorization", f"Bearer {TOKEN}".encode()) in scope["headers"]
        await (app if allowed else Response(status_code=401))(scope, receive, send)

    uvicorn.run(guarded, host="127.0.0.1", port=port, log_level="critical")


if __name__ == "__main__":
    serve_http(int(sys.argv[1])) if sys.argv[1:] else server.run()
