"""An MCP server of one protocol version, over stdio. Like early SDKs, it dies on a request that it does not know."""

import json
import sys

version = sys.argv[1]
RESULTS = {
    "initialize": {
        "protocolVersion": version,
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "old", "version": "1"},
    },
    "tools/list": {"tools": [{"name": "hello", "inputSchema": {"type": "object"}}]},
    "tools/call": {"content": [{"type": "text", "text": version}]},
}

for message in map(json.loads, sys.stdin):
    if "id" in message:
        sys.stdout.write(
            json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": RESULTS[message["method"]]}) + "\n"
        )
        sys.stdout.flush()
