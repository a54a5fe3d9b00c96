"""The server of a mock tabletop: its pages, and a log of messages that all its browsers read."""

import json
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from shutil import copytree
from threading import Condition, Thread

from tests.support.browser import on_lan


class Handler(SimpleHTTPRequestHandler):
    def do_POST(self):
        """Appends the body's message, if any, and waits for messages that the caller lacks."""
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        log, changed = self.server.log, self.server.changed
        with changed:
            if "message" in body:
                log.append(body["message"])
                changed.notify_all()
            changed.wait_for(lambda: len(log) > body["after"], body["wait"])
            answer = json.dumps(log[body["after"] :]).encode()
        self.send_response(200)
        self.send_header("content-length", str(len(answer)))
        self.end_headers()
        self.wfile.write(answer)

    def log_message(self, *_):
        pass


class Tabletop(ThreadingHTTPServer):
    """On plain HTTP, and on another site than the service, so frames get storage of their own."""

    def __init__(self, folder):
        self.folder = copytree(Path(__file__).parent / "hosts", folder)
        super().__init__(("127.0.0.1", 0), partial(Handler, directory=folder))
        self.url = on_lan(f"http://127.0.0.1:{self.server_port}")
        self.log, self.changed = [], Condition()

    def handle_error(self, *_):
        """A page that is closed hangs up."""

    def __enter__(self):
        Thread(target=self.serve_forever, args=[0.05]).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
