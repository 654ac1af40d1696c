"""One running chain and one browser, which the page's tests share."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import path_from
from tests.page.tabs import Tab, film, film_held, launch
from tests.standins.gateway import TOKEN, running

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def chain(settings, tmp_path_factory):
    options = ("--token", TOKEN, "--max-sessions", 100)
    with running(settings, tmp_path_factory.mktemp("chain"), *options) as site:
        yield site


@pytest.fixture(scope="package")
def chromium():
    with sync_playwright() as playwright:
        yield lambda camera=None: launch(playwright, camera)


@pytest.fixture(scope="package")
def browser(chromium, tmp_path_factory):
    """Its camera spells "dog" again and again."""
    return chromium(film("dog", tmp_path_factory.mktemp("camera") / "dog.y4m"))


@pytest.fixture(scope="package")
def violations():
    axe = path_from("SIGNWIRE_TEST_AXE", "axe.min.js, from the npm package axe-core").read_text()

    def check(tab):
        if not tab.page.evaluate("'axe' in window"):
            tab.page.evaluate(axe)
        found = tab.page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        return [(rule["id"], node["html"]) for rule in found for node in rule["nodes"]]

    return check


@pytest.fixture
def visit(chain, browser):
    """Opens the page as a new person, who refuses the camera unless `camera` is true."""
    tabs = []

    def open_tab(address=f"/#token={TOKEN}", *, camera=False, browser=browser, beside=None, **look):
        permissions = ["camera"] if camera else []
        context = (
            beside.page.context
            if beside
            else browser.new_context(base_url=chain.address, permissions=permissions, **look)
        )
        tabs.append(Tab(context, address))
        return tabs[-1]

    yield open_tab
    for context in {tab.page.context for tab in tabs}:
        context.close()
    assert [fault for tab in tabs for fault in tab.faults] == []


@pytest.fixture
def tab(visit):
    """A connected page with no camera, which keeps the chain idle."""
    tab = visit()
    tab.until(lambda: tab.got("state"))
    return tab


@pytest.fixture(scope="package")
def fist(chromium, tmp_path_factory):
    return chromium(film_held("s", tmp_path_factory.mktemp("camera") / "s.y4m"))


@pytest.fixture
def signer(visit, fist):
    """A page whose camera shows an S that never drops."""
    tab = visit(camera=True, browser=fist)
    expect(tab.page.locator("#letter")).to_have_text("S")
    return tab
