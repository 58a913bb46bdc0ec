"""A Hugging Face Hub on loopback, with the routes that its real client uses to read and to commit."""

import base64
import hashlib
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

TOKEN = "a-token-for-the-stand-in"
LFS_FROM = 100_000

_REPO = r"([\w.-]+/[\w.-]+)"


class Refused(Exception):
    def __init__(self, status, code=""):
        self.answer = status, {"X-Error-Code": code}, {"error": code or "refused"}


@dataclass
class Repo:
    private: bool
    commits: dict = field(default_factory=dict)
    """The files of each, by its id, oldest first."""

    @property
    def head(self):
        return next(reversed(self.commits))

    @property
    def files(self):
        return self.commits[self.head]

    @property
    def index(self):
        return json.loads(self.files["index.json"])

    def commit(self, files):
        id = hashlib.sha1(repr((len(self.commits), files)).encode()).hexdigest()
        self.commits[id] = dict(files)
        return id

    def at(self, revision):
        id = self.head if revision in (None, "main") else revision
        if id not in self.commits:
            raise Refused(404, "RevisionNotFound")
        return id, self.commits[id]


def _oid(data):
    if len(data) >= LFS_FROM:
        return hashlib.sha256(data).hexdigest()
    return hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()


class StandIn:
    """`before(request)` runs ahead of each answer. If it gives True, it has answered."""

    def __init__(self):
        self.repos, self.blobs, self.requests = {}, {}, []
        self.before = lambda request: False
        hub = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                hub._serve(self)

            do_HEAD = do_POST = do_PUT = do_GET  # noqa: N815

            def log_message(self, *_):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._http.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        self._routes = {
            "POST /api/repos/create": self._create,
            "POST /api/validate-yaml": lambda request: {},
            f"POST /api/models/{_REPO}/preupload/main": self._preupload,
            rf"POST /{_REPO}\.git/info/lfs/objects/batch": self._batch,
            r"PUT /blobs/(\w+)": self._store,
            r"GET /blobs/(\w+)": lambda request, oid: self._bytes(request, self.blobs[oid], {}),
            f"POST /api/models/{_REPO}/commit/main": self._commit,
            f"GET /api/models/{_REPO}/tree/([^/]+)": self._tree,
            f"GET /api/models/{_REPO}(?:/revision/(.+))?": self._info,
            f"(?:GET|HEAD) /{_REPO}/resolve/([^/]+)/(.+)": self._resolve,
        }

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def add(self, name, files, private=False):
        self.repos[name] = Repo(private)
        self.repos[name].commit(files)
        return self.repos[name]

    def asked(self, pattern):
        return [line for line in self.requests if re.search(pattern, line)]

    def _serve(self, request):
        request.line = f"{request.command} {unquote(urlsplit(request.path).path)}"
        request.body = request.rfile.read(int(request.headers.get("Content-Length", 0)))
        self.requests.append(request.line)
        try:
            if self.before(request) is True:
                return
            answer = 404, {}, {}
            for pattern, route in self._routes.items():
                if match := re.fullmatch(pattern, request.line):
                    answer = route(request, *match.groups())
                    break
        except Refused as refusal:
            answer = refusal.answer
        status, headers, body = answer if isinstance(answer, tuple) else (200, {}, answer)
        kind = {} if isinstance(body, bytes) else {"Content-Type": "application/json"}
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        request.send_response(status)
        for name, value in {"Content-Length": len(body), **kind, **headers}.items():
            request.send_header(name, str(value))
        request.end_headers()
        request.wfile.write(b"" if request.command == "HEAD" else body)

    def _repo(self, request, name):
        known = request.headers.get("Authorization") == f"Bearer {TOKEN}"
        if name not in self.repos or (self.repos[name].private and not known):
            raise Refused(404 if known else 401, "RepoNotFound")
        if request.command == "POST" and not known:
            raise Refused(403)
        return self.repos[name]

    def _create(self, request):
        if request.headers.get("Authorization") != f"Bearer {TOKEN}":
            raise Refused(401)
        asked = json.loads(request.body)
        name = f"{asked['organization']}/{asked['name']}"
        if name in self.repos:
            return 409, {}, {"url": f"{self.url}/{name}"}
        private = asked.get("visibility") == "private" or asked.get("private") is True
        self.add(name, {".gitattributes": b"*.onnx filter=lfs\n"}, private)
        return {"url": f"{self.url}/{name}"}

    def _info(self, request, name, revision):
        repo = self._repo(request, name)
        return {"id": name, "sha": repo.at(revision)[0], "private": repo.private}

    def _tree(self, request, name, revision):
        files = self._repo(request, name).at(revision)[1]
        return [
            {"type": "file", "path": key, "size": len(data), "oid": _oid(data)} for key, data in files.items()
        ]

    def _resolve(self, request, name, revision, path):
        commit, files = self._repo(request, name).at(revision)
        if path not in files:
            raise Refused(404, "EntryNotFound")
        data = files[path]
        headers = {"X-Repo-Commit": commit, "ETag": f'"{_oid(data)}"'}
        if len(data) < LFS_FROM or request.command == "HEAD":
            return self._bytes(request, data, headers)
        self.blobs[_oid(data)] = data
        return 302, headers | {"Location": f"{self.url}/blobs/{_oid(data)}"}, b""

    def _bytes(self, request, data, headers):
        if start := re.fullmatch(r"bytes=(\d+)-", request.headers.get("Range", "")):
            span = f"bytes {start[1]}-{len(data) - 1}/{len(data)}"
            return 206, headers | {"Content-Range": span}, data[int(start[1]) :]
        return 200, headers, data

    def _preupload(self, request, name):
        present = self._repo(request, name).files

        def mode(path, size, **_):
            known = {"oid": _oid(present[path])} if path in present else {}
            kind = "lfs" if size >= LFS_FROM else "regular"
            return {"path": path, "uploadMode": kind, "shouldIgnore": False, **known}

        return {"files": [mode(**file) for file in json.loads(request.body)["files"]]}

    def _batch(self, request, name):
        self._repo(request, name)

        def actions(oid):
            return {} if oid in self.blobs else {"actions": {"upload": {"href": f"{self.url}/blobs/{oid}"}}}

        return {"objects": [item | actions(item["oid"]) for item in json.loads(request.body)["objects"]]}

    def _store(self, request, oid):
        if hashlib.sha256(request.body).hexdigest() != oid:
            raise Refused(400)
        self.blobs[oid] = request.body
        return {}

    def _commit(self, request, name):
        repo = self._repo(request, name)
        files = dict(repo.files)
        for line in map(json.loads, request.body.splitlines()):
            value = line["value"]
            if line["key"] == "header" and value.get("parentCommit", repo.head) != repo.head:
                raise Refused(412)
            if line["key"] == "file":
                files[value["path"]] = base64.b64decode(value["content"])
            if line["key"] == "lfsFile":
                files[value["path"]] = self.blobs[value["oid"]]
            if line["key"] == "deletedFile" and files.pop(value["path"], None) is None:
                raise Refused(404, "EntryNotFound")
        id = repo.commit(files)
        return {"commitOid": id, "commitUrl": f"{self.url}/{name}/commit/{id}"}
