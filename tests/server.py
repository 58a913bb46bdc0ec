"""A web server on loopback whose routes a test sets."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from mimetypes import guess_type


class Server:
    """`routes[path]` is a body, or a function of the request that gives a body or (status, headers, body)."""

    def __init__(self):
        self.routes = {}
        self.requests = []
        self.closing = threading.Event()
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                server._answer(self)

            def do_POST(self):
                server._answer(self)

            def log_message(self, *_):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._http.handle_error = lambda *_: None
        self.port = self._http.server_port
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def _answer(self, request):
        self.requests.append((request.command, request.path))
        path = request.path.partition("?")[0]
        answer = self.routes.get(path, (404, {}, "missing"))
        answer = answer(request) if callable(answer) else answer
        if answer is None:  # The route has written its own reply.
            return
        status, headers, body = answer if isinstance(answer, tuple) else (200, {}, answer)
        body = body.encode() if isinstance(body, str) else body
        request.send_response(status)
        kind = guess_type(path.rpartition("/")[2])[0] or "text/html"
        for name, value in {"Content-Type": kind, "Content-Length": len(body), **headers}.items():
            request.send_header(name, str(value))
        request.end_headers()
        request.wfile.write(body)
