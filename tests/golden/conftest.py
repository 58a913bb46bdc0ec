import pytest

from ibgamer.errors import CannotRun
from ibgamer.golden.embedding import Embedder
from tests.train.conftest import _files_provider  # noqa: F401


@pytest.fixture(scope="session")
def embedder():
    embedder = Embedder()
    try:
        embedder.vector("a")
    except CannotRun as error:
        pytest.skip(str(error))
    return embedder
