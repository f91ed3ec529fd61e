import errno
import os
import shutil
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import SimpleQueue
from threading import Thread
from typing import Any

Response = dict[str, Any]


class Server:
    """Hands requests to the command one at a time, and sends what it answers."""

    def __init__(self) -> None:
        self._visits: SimpleQueue[tuple[dict[str, str], SimpleQueue[Response]]] = SimpleQueue()
        self._waiting: SimpleQueue[Response] = SimpleQueue()

    def listen(self, address: str, port: int) -> int | None:
        """Returns the port, or `None` if it is taken."""
        visits = self._visits

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                answers: SimpleQueue[Response] = SimpleQueue()
                visits.put(({"host": self.headers.get("host", ""), "target": self.path}, answers))
                # A browser may leave at any time.
                with suppress(ConnectionError):
                    _send(answers.get(), self)

            def log_message(self, format: str, *args: object) -> None:
                pass

        try:
            server = ThreadingHTTPServer((address, port), Handler)
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                return None
            raise
        Thread(target=server.serve_forever, daemon=True).start()
        return server.server_port

    def next_visit(self) -> dict[str, str]:
        visit, self._waiting = self._visits.get()
        return visit

    def respond(self, response: Response) -> None:
        self._waiting.put(response)


def _send(response: Response, to: BaseHTTPRequestHandler) -> None:
    def send_head(size: int) -> None:
        to.send_response(response["status"])
        for name, value in [*response["headers"], ("content-length", str(size))]:
            to.send_header(name, value)
        to.end_headers()

    body = response["body"]
    if "text" in body:
        send_head(len(body["text"].encode()))
        to.wfile.write(body["text"].encode())
    elif os.access(body["file"], os.R_OK):
        with open(body["file"], "rb") as file:
            send_head(os.path.getsize(body["file"]))
            shutil.copyfileobj(file, to.wfile)
    else:
        to.send_error(404)
