"""The loopback server that stands in for every model provider."""

from __future__ import annotations

import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from .dialects import BY_PATH_ENDING
from .script import Model, say


class Server(ThreadingHTTPServer):
    def __init__(self, model: Model) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.model = model
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def do_POST(self) -> None:
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        dialect = next((dialect for ending, dialect in BY_PATH_ENDING.items() if path.endswith(ending)), None)
        if not dialect:
            self.send_error(404)
            return
        request = dialect.read(json.loads(sent))
        reply = self.server.model(request) if request.tools else say("side request")  # such as for a title
        time.sleep(reply.delay)
        with suppress(ConnectionError):  # the turn was interrupted
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in dialect.events(reply, request.body):
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_: Any) -> None:
        pass
