import pytest

pytest.register_assert_rewrite("tests.exactness.pages")

from tests.exactness.pages import Pages, PlainBrowser  # noqa: E402


@pytest.fixture(scope="package")
def plain():
    with PlainBrowser() as browser:
        yield browser


@pytest.fixture
def pages(games, server, plain):
    return Pages(games, server, plain)
