import threading

import pytest
from playwright.sync_api import expect

from tests.share.support import REPO, game_files, shared, student, write
from tests.support import PROFILE
from tests.ui.conftest import _browser, page  # noqa: F401
from tests.ui.support import PATIENCE_SECONDS, button, serving


@pytest.fixture
def ui(hub, home, monkeypatch):
    monkeypatch.setenv("IBGAMER_HF_REPO", REPO)
    with serving(home) as ui:
        yield ui


def test_a_shared_game_is_downloaded_updated_and_replaced_only_by_a_second_click(hub, ui, page):  # noqa: F811
    def version(count):
        profiles = {f"profiles/v{n + 1}.json": PROFILE for n in range(count)}
        name = "<img src=x onerror=alert(1)>"
        return shared(
            {"maze": game_files("maze", student() | profiles)},
            lambda index: index["games"][0].update(name=name),
        )

    def versions():
        return [item["version"] for item in ui.call("GET", "/games/maze")["versions"]]

    repo, released = hub.add(REPO, version(1)), threading.Event()
    hub.before = lambda request: "/blobs/" in request.line and not released.wait(PATIENCE_SECONDS)
    page.goto("/")
    page.get_by_role("link", name="Shared").click()
    row = page.locator(".shared-game")
    for shown in ("<img src=x onerror=alert(1)>", "Rules1,485", "Laya live1,400", "147 KB"):
        expect(row).to_contain_text(shown)
    expect(page.get_by_text("only from people you trust")).to_be_visible()

    button(page, "Download").click()
    expect(row).to_contain_text("1 KB of 147 KB")
    button(page, "Stop").click()
    expect(row).to_contain_text("Stopping")
    released.set()
    expect(row).to_contain_text("Nothing was changed")
    assert not list((ui.home / "library").iterdir())
    button(page, "Download").click()
    expect(row).to_contain_text("Installed")

    repo.commit(version(2))
    button(page, "Show").click()
    button(page, "Update").click()
    expect(row).to_contain_text("Installed")
    assert versions() == [1, 2]

    write(ui.home / "library/maze", {"profiles/v3.json": PROFILE})
    assert ui.http.post("/api/shared/maze/pull", json={}).status_code == 409
    button(page, "Show").click()
    button(page, "Replace…").click()
    expect(row).to_contain_text("This replaces your own profiles/v3.json")
    assert versions() == [1, 2, 3]
    button(page, "Replace it").click()
    expect(row).to_contain_text("Installed")
    assert versions() == [1, 2]

    page.get_by_label("Hugging Face repo").fill("someone/else")
    button(page, "Show").click()
    expect(page.get_by_text("There is no repo someone/else")).to_be_visible()
