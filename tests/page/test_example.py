import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import expect

from tests.standins.commands import commands
from tests.standins.gateway import start_gateway

EXAMPLES = Path(__file__).parents[2] / "examples"


@contextmanager
def serving_examples():
    files = partial(SimpleHTTPRequestHandler, directory=EXAMPLES)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def test_the_example_page_shows_words_only_on_a_site_that_is_listed(browser, settings, tmp_path):
    with (
        serving_examples() as listed,
        serving_examples() as other,
        commands(settings, tmp_path) as signwire,
        browser.new_context() as tabs,
    ):
        site = start_gateway(signwire, "--origins", listed)
        guest = site.guest()
        path = f"/page.html?gateway={site.address}&session={guest.session}"
        guest.say("<b>one</b>")
        ours, theirs = tabs.new_page(), tabs.new_page()
        with theirs.expect_console_message(lambda message: "403" in message.text):
            theirs.goto(other + path)
        ours.goto(listed + path)
        guest.say("two")
        expect(ours.locator("#words")).to_have_text("<b>one</b> two")
        expect(theirs.locator("#words")).to_be_empty()
