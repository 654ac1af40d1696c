from playwright.sync_api import expect

from tests.standins.gateway import TOKEN


def test_a_refused_camera_says_what_to_do_and_can_be_tried_again(tab):
    expect(tab.curtain).to_contain_text("allow the camera")
    tab.page.context.grant_permissions(["camera"])
    tab.press("Try again")
    expect(tab.curtain).to_have_count(0)


def test_a_camera_that_is_busy_or_unplugged_says_so(tab):
    """A script stands in for the system, which Chromium's file camera never lets down."""
    tab.page.context.grant_permissions(["camera"])
    tab.page.evaluate("""() => {
        const devices = navigator.mediaDevices, open = devices.getUserMedia.bind(devices);
        devices.getUserMedia = async () => {
            devices.getUserMedia = async (wishes) => (window.stream = await open(wishes));
            throw new DOMException("", "NotReadableError");
        };
    }""")
    tab.press("Try again")
    expect(tab.curtain).to_contain_text("Close other apps")
    tab.press("Try again")
    expect(tab.curtain).to_have_count(0)
    tab.page.evaluate("stream.getTracks()[0].dispatchEvent(new Event('ended'))")
    expect(tab.curtain).to_contain_text("Check that it is plugged in")
    tab.until(lambda: {"topic": "end"} in tab.sent)


def test_a_plain_address_that_is_not_localhost_says_that_the_camera_needs_https(visit, chain):
    tab = visit(f"{chain.address.replace('127.0.0.1', 'signwire.test')}/#token={TOKEN}")
    expect(tab.curtain).to_contain_text("The camera needs HTTPS")


def test_a_machine_with_no_camera_says_so(visit, chromium):
    tab = visit(camera=True, browser=chromium())
    expect(tab.curtain).to_contain_text("No camera was found")


def test_a_stalled_tracker_hides_the_picture_and_leaves_no_letter_standing(signer, chain):
    landmarks = chain.service("landmarks")
    landmarks.suspend()
    try:
        expect(signer.page.locator("#hint")).to_contain_text("The picture is hidden")
        expect(signer.page.locator("#letter")).to_be_empty()
    finally:
        landmarks.resume()
    expect(signer.page.locator("#letter")).to_have_text("S")


def test_the_token_leaves_the_address_and_is_asked_for_when_missing(tab, visit, chain):
    assert tab.page.url == f"{chain.address}/"
    stranger = visit("/")
    box = stranger.page.get_by_label("Access token", exact=True)
    box.fill("not-the-right-token")
    stranger.press("Open")
    expect(stranger.page.get_by_role("dialog")).to_contain_text("not accepted")
    box.fill(f" {TOKEN} ")
    stranger.press("Open")
    stranger.type_line("in")


def test_a_second_tab_takes_the_camera_and_the_first_can_take_it_back(visit):
    first = visit(camera=True)
    expect(first.curtain).to_have_count(0)
    second = visit("/", beside=first)
    expect(first.curtain).to_contain_text("another tab")
    first.press("Use this tab")
    expect(second.curtain).to_contain_text("another tab")
    expect(first.curtain).to_have_count(0)


def test_the_page_reconnects_by_itself_when_the_gateway_has_died(visit, chain):
    tab = visit(camera=True)
    expect(tab.curtain).to_have_count(0)
    tab.type_line("before")
    chain.service("gateway").kill()
    expect(tab.curtain).to_contain_text("Connection lost")
    tab.received.clear()
    tab.until(lambda: "dog" in [word["text"] for word in tab.got("word")])
    expect(tab.curtain).to_have_count(0)
    expect(tab.words.filter(has_text="before")).to_have_count(1)
