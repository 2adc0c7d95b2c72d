"""Small web servers on this machine: a SearXNG, and sites with faults."""

import json
import re
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit


class Request(NamedTuple):
    path: str
    query: dict
    headers: dict
    time: float


class Site:
    """`routes` gives each path a page, or (status, headers, body), or a function of the request."""

    def __init__(self, host="127.0.0.1"):
        self.routes, self.requests = {}, []
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                parts = urlsplit(self.path)
                request = Request(parts.path, dict(parse_qsl(parts.query)), self.headers, time.monotonic())
                site.requests.append(request)
                answer = site.routes.get(parts.path, (404, {}, ""))
                answer = answer(request) if callable(answer) else answer
                with suppress(ConnectionError):
                    self.send(*((200, {}, answer) if isinstance(answer, str) else answer))

            def send(self, status, headers, body):
                if status:
                    self.send_response(status)
                    for name, value in ({"Content-Type": "text/html"} | headers).items():
                        self.send_header(name, value)
                    self.end_headers()
                for piece in [body] if isinstance(body, str | bytes) else body:
                    self.wfile.write(piece.encode() if isinstance(piece, str) else piece)

            def log_message(self, *arguments):
                pass

        self._server = ThreadingHTTPServer((host, 0), Handler)
        self.url = f"http://{host}:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def asked(self, start="/"):
        return [request.path for request in self.requests if request.path.startswith(start)]

    def queries(self):
        return [request.query["q"] for request in self.requests if request.path == "/search"]

    def offer(self, *addresses):
        """As a SearXNG that gives these for any query, and for any page number."""
        urls = [self.url + own if own.startswith("/") else own for own in addresses]
        self.routes["/search"] = results(urls)

    def search_in(self, pages, size=5, takes_or=False):
        """As a SearXNG over its own pages, which knows phrases and counts its hits."""
        self.routes |= {path: f"<p>{text}</p>" for path, text in pages.items()}

        def words(text):
            return " " + " ".join(re.findall(r"\w+", text.lower())) + " "

        def search(request):
            query, start = request.query["q"], (int(request.query["pageno"]) - 1) * size
            fits = any if takes_or and " OR " in query else all
            phrases = [*map(words, re.findall('"(.*?)"', query))]
            found = [
                self.url + path for path, text in pages.items() if fits(p in words(text) for p in phrases)
            ]
            return results(found[start : start + size], number_of_results=len(found))

        self.routes["/search"] = search


def results(urls, **more):
    answer = {"results": [{"url": url} for url in urls], "unresponsive_engines": []} | more
    return 200, {"Content-Type": "application/json"}, json.dumps(answer)
