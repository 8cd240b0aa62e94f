"""The loopback server that stands in for every model provider."""

from __future__ import annotations

import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from .dialects import BY_PATH_ENDING, Dialect, Google
from .script import Json, Model, say

ASIDE = say("side request")  # for titles and the like, which the script never sees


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
        with suppress(ConnectionError):  # the turn was interrupted
            if dialect:
                self._stream(dialect, json.loads(sent))
            elif path.endswith(":generateContent"):  # after a 404, Gemini CLI changes its model and session id
                self._begin("application/json")
                self.wfile.write(json.dumps(next(Google().events(ASIDE, {}))).encode())
            else:
                self.send_error(404)

    def _stream(self, dialect: Dialect, body: Json) -> None:
        request = dialect.read(body)
        reply = self.server.model(request) if request.tools else ASIDE
        time.sleep(reply.delay)
        self._begin("text/event-stream")
        for event in dialect.events(reply, body):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def _begin(self, content_type: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.end_headers()

    def log_message(self, *_: Any) -> None:
        pass
