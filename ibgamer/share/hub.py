"""One repo on the Hugging Face Hub, through its own client, with every failure as one of our errors."""

import contextlib
import io
import re
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from huggingface_hub import (
    CommitOperationAdd,
    CommitOperationDelete,
    HfApi,
    get_session,
    get_token,
    hf_hub_url,
)
from huggingface_hub.errors import (
    GatedRepoError,
    HfHubHTTPError,
    RepositoryNotFoundError,
    RevisionNotFoundError,
)
from huggingface_hub.file_download import http_get
from huggingface_hub.utils import build_hf_headers, disable_progress_bars  # type: ignore[attr-defined]

from ibgamer import settings
from ibgamer.errors import BadInput, CannotRun, IbgamerError
from ibgamer.files import read_json
from ibgamer.games.definition import is_web_address
from ibgamer.share.contents import size_text
from ibgamer.share.index import INDEX, MAX_INDEX_BYTES, Index

DEFAULT_REPO = "ironbee-ai/ironbee-gamer-library"

_NAME = r"\w(?:[\w.-]{0,94}\w)?"
_LOG_IN = "Set HF_TOKEN, or run `hf auth login`."


class NoRepo(BadInput):
    """It does not exist, or the token may not see it."""


class NoFile(BadInput):
    pass


class Overtaken(CannotRun):
    """Someone else has committed since the repo was read."""


@dataclass(frozen=True)
class Head:
    commit: str | None
    """None in a repo that has no commit yet."""
    public: bool


class _Sink(io.FileIO):
    """A file that reports its growth, and refuses more than it was promised."""

    def __init__(self, path: Path, limit: int, too_large: str, grown: Callable[[int], object]) -> None:
        super().__init__(path, "w")
        self._limit, self._too_large, self._grown = limit, too_large, grown

    def write(self, data: Any) -> int:
        if self.tell() + len(data) > self._limit:
            raise BadInput(self._too_large)
        rest = memoryview(data)
        while rest:
            rest = rest[super().write(rest) :]
        self._grown(self.tell())
        return len(data)


def default_repo() -> str:
    return settings.text("IBGAMER_HF_REPO") or DEFAULT_REPO


class Hub:
    def __init__(self, repo: str | None = None) -> None:
        """`repo` is `owner/name`, or the address of its page."""
        self.endpoint = (settings.text("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
        if not is_web_address(self.endpoint):
            raise BadInput(f'HF_ENDPOINT is "{self.endpoint[:200]}"; it must start with https:// or http://.')
        given = default_repo() if repo is None else repo
        self.repo = given.strip().removeprefix(f"{self.endpoint}/").rstrip("/")
        if not re.fullmatch(f"{_NAME}/{_NAME}", self.repo, re.ASCII) or re.search(
            r"--|\.\.|\.git$", self.repo
        ):
            raise BadInput(f'"{given[:200]}" is not a repo. Give its owner and its name, such as me/games.')
        self.token = get_token()
        if self.token and not re.fullmatch(r"[!-~]+", self.token):
            raise BadInput("The Hugging Face token holds a character that no token has. Copy it again.")
        self._seconds = settings.number("IBGAMER_HF_SECONDS", 90)
        self._api = HfApi(self.endpoint, token=self.token or False)

    @property
    def url(self) -> str:
        return f"{self.endpoint}/{self.repo}"

    def head(self, revision: str | None = None) -> Head:
        with self._explained(f'the revision "{(revision or "main")[:80]}"'):
            info = self._api.model_info(self.repo, revision=revision, timeout=self._seconds)
        return Head(info.sha, info.private is False)

    def create(self, *, public: bool) -> None:
        with self._explained("that"):
            self._api.create_repo(self.repo, private=not public, exist_ok=True)

    def paths(self, commit: str | None) -> set[str]:
        with self._explained("that commit"):
            return set(self._api.list_repo_files(self.repo, revision=commit)) if commit else set()

    def download(
        self,
        path: str,
        commit: str,
        target: Path,
        limit: int,
        grown: Callable[[int], object] = lambda _: None,
    ) -> None:
        """Never from the client's cache, which would hold each checkpoint a second time."""
        url = hf_hub_url(self.repo, path, revision=commit, endpoint=self.endpoint)
        too_large = f"{path} in {self.repo} is larger than the {size_text(limit)} that it may be."
        target.parent.mkdir(parents=True, exist_ok=True)
        with (
            _Sink(target, limit, too_large, grown) as sink,
            self._explained(path),
            disable_progress_bars("huggingface_hub.http_get"),
        ):
            http_get(url, sink, headers=build_hf_headers(token=self.token or False))

    def index(self, commit: str | None) -> Index | None:
        if commit is None:
            return None
        with tempfile.TemporaryDirectory() as scratch:
            path, source = Path(scratch) / INDEX, f"{INDEX} of {self.repo}"
            try:
                self.download(INDEX, commit, path, MAX_INDEX_BYTES)
                return Index.parse(read_json(path, MAX_INDEX_BYTES), source)
            except NoFile:
                return None
            except BadInput as error:
                raise BadInput(str(error).replace(str(path), source)) from None

    def commit(
        self, additions: Mapping[str, Path], deletions: Sequence[str], message: str, parent: str | None
    ) -> str:
        """All of it or nothing, and only on top of `parent`. If nothing differs, no commit is made."""
        operations: list[CommitOperationAdd | CommitOperationDelete] = [
            *(CommitOperationDelete(path, is_folder=False) for path in deletions),
            *(CommitOperationAdd(path, str(source)) for path, source in additions.items()),
        ]
        bars = contextlib.nullcontext() if sys.stderr.isatty() else disable_progress_bars()
        with bars, self._explained("a file that was to be deleted"):
            done = self._api.create_commit(
                self.repo, operations, commit_message=message, parent_commit=parent
            )
        return done.oid

    @contextlib.contextmanager
    def _explained(self, sought: str) -> Iterator[None]:
        try:
            get_session().timeout = self._seconds  # The client's own calls would wait for ever.
            yield
        except IbgamerError:
            raise
        except HfHubHTTPError as error:
            raise self._refusal(error, sought) from None
        except Exception as error:  # The client passes on whatever its transport or a garbled answer raises.
            if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError):
                raise CannotRun(f"Cannot transfer a file of {self.repo}: {error.strerror}.") from None
            raise CannotRun(
                f"The Hub at {self.endpoint} gave no usable answer ({self._brief(error)}). "
                "Check the connection and HF_ENDPOINT, and try again."
            ) from None

    def _refusal(self, error: HfHubHTTPError, sought: str) -> IbgamerError:
        status, said = error.response.status_code, self._brief(error.server_message or error)
        if isinstance(error, GatedRepoError):
            return CannotRun(f"{self.repo} is gated. Ask for access at {self.url}. {_LOG_IN}")
        if isinstance(error, RepositoryNotFoundError):
            fix = "Check its name, and that your token may read it." if self.token else _LOG_IN
            return NoRepo(f"There is no repo {self.repo}, or it is private. {fix}")
        if isinstance(error, RevisionNotFoundError):
            return BadInput(f"{self.repo} does not have {sought}. Name a branch, a tag or a commit.")
        if status == 404:
            return NoFile(f"{self.repo} does not have {sought}.")
        if status == 412:
            return Overtaken(f"{self.repo} keeps changing under this push, so nothing was pushed. Try again.")
        if status in (401, 403):
            return CannotRun(
                f"The Hub does not let your token do that with {self.repo} ({said}). "
                f"A push needs one that may write there. {_LOG_IN}"
            )
        return CannotRun(f"The Hub answered {status} for {self.repo} ({said}). Try again later.")

    def _brief(self, cause: object) -> str:
        text = str(cause).strip() or type(cause).__name__
        return (text.replace(self.token, "***") if self.token else text).splitlines()[0][:200].rstrip(".")
