import pytest
from playwright.sync_api import expect, sync_playwright

from ibgamer.browser.find import find_browser
from tests.ui.support import PATIENCE_SECONDS, serving


@pytest.fixture(scope="package")
def _served(_clean_environment, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("ui")) as ui:
        yield ui


@pytest.fixture
def ui(_served):
    _served.call("PUT", "/trainer", provider="files")
    yield _served
    _served.stop_jobs()


@pytest.fixture(scope="module")
def _browser(_clean_environment):
    """Not for the session: while it is open, this thread has a running event loop."""
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_browser()) as browser,
    ):
        yield browser


@pytest.fixture
def page(_browser, ui):
    """A test also fails if the page throws, breaks its policy, or asks another host for anything."""
    faults = []
    options = {"viewport": {"width": 1280, "height": 720}, "reduced_motion": "reduce"}
    with _browser.new_context(base_url=ui.url, **options) as context:
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda sent: ui.url not in sent.url and faults.append(sent.url))
        yield page
    assert not faults
