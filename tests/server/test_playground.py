"""The playground and the report, in a real browser."""

import os
import shutil

import pypdfium2
import pytest
from playwright.sync_api import expect, sync_playwright

import submax
from submax.report.html import page as report

HOSTILE = (
    '<img src=x onerror="document.title=1"> is a picture. </textarea><script>document.title=1</script> runs. '
    "The ferry costs &amp; takes \"a lot\" of '$1'. </mark></div><style>*{display:none}</style> hides all."
)
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium")
    if not path and not os.environ.get("CI"):
        pytest.skip("chromium is not on PATH")
    assert path, "install chromium: the gate needs it"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=_QUIET)
        expect.set_options(timeout=30_000)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    errors = []
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        page = context.new_page()
        page.on("pageerror", errors.append)
        yield page
    assert errors == []


def assert_shows(page, result):
    expect(page.locator("#view strong")).to_contain_text(
        f"{result.tokens} of {result.original_tokens} tokens"
    )
    page.wait_for_selector("#result[aria-busy=false]")
    assert page.locator("#output").text_content() == result.text
    assert page.locator("#view .text").text_content() == result.inputs[0].text


def test_a_text_a_question_and_the_slider(page, url, handbook):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(url)
    expect(page.locator(".text mark").first).to_be_visible()

    page.get_by_label("Text").fill(handbook)
    page.get_by_label("Question").fill("Who repairs the lamp?")
    for percent in (60, 10):
        page.get_by_label("Keep").fill(str(percent))
        result = submax.compress(handbook, "Who repairs the lamp?", ratio=percent / 100)
        assert_shows(page, result)
        for tag, kept in (("mark", True), ("del", False)):
            units = [unit.text for unit in result.explain() if unit.kept == kept]
            assert page.locator(f"{tag}[data-why]").all_text_contents() == units

    (unit := page.locator("mark", has_text="repairs the lamp")).hover()
    assert "Kept: " in unit.evaluate("node => getComputedStyle(node, '::after').content")
    page.get_by_text("Output", exact=True).click()
    expect(page.locator("#output")).to_be_visible()
    page.get_by_role("button", name="Copy output").click()
    expect(page.locator("#status")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == result.text
    assert set(requested) == {f"{url}/", f"{url}/v1/compress"}


def test_pasted_text_stays_text(page, url):
    page.goto(url)
    page.get_by_label("Question").fill(HOSTILE)
    page.get_by_label("Text").fill(HOSTILE)
    page.get_by_label("Keep").fill("70")
    assert_shows(page, submax.compress(HOSTILE, HOSTILE, ratio=0.7))
    assert page.locator("#view .text :not(mark, del)").count() == 0
    assert page.title() == "submax playground"


def test_errors_are_shown_and_a_token_is_asked_for(page, start):
    page.goto(start(token="a-secret-of-some-length"))
    expect(page.get_by_role("alert")).to_contain_text("access token")
    page.get_by_label("Access token").fill("a-wrong-one")
    expect(page.get_by_role("alert")).to_contain_text("refused that access token")
    page.get_by_label("Access token").fill("a-secret-of-some-length")
    expect(page.locator(".text mark").first).to_be_visible()
    page.get_by_label("Text").fill("Too short.")
    expect(page.get_by_role("alert")).to_contain_text("budget")


def test_a_report_shows_titles_and_text_as_text(page):
    page.set_content(report(submax.compress([{"text": HOSTILE, "title": HOSTILE, "id": "<b>"}], ratio=0.9)))
    assert page.locator(".text").text_content() == f"[<b>] {HOSTILE}{HOSTILE}"
    assert page.locator(".text :not(h4, mark, del)").count() == 0


@pytest.mark.parametrize("where", ["playground", "report"])
def test_a_reason_is_reached_by_keyboard_and_is_in_view_in_a_narrow_window(page, url, handbook, where):
    page.set_viewport_size({"width": 600, "height": 700})
    page.goto(url) if where == "playground" else page.set_content(report(submax.compress(handbook)))
    page.locator(".text").focus()
    for _ in range(12):
        page.keyboard.press("Tab")
    unit = page.locator("[data-why]:focus")
    reason = unit.evaluate(
        "node => ({...getComputedStyle(node, '::after'), top: node.getClientRects()[0].bottom})"
    )
    assert "It earns" in reason["content"]
    assert (reason["position"], reason["bottom"], reason["width"]) == ("fixed", "0px", "600px")
    assert 0 < reason["top"] < 700 - float(reason["height"].removesuffix("px"))


def test_a_reload_keeps_the_form_and_another_tab_has_the_sample(page, url, handbook):
    page.goto(url)
    sample = page.get_by_label("Text").input_value()
    page.get_by_label("Keep").fill("40")
    page.get_by_label("Question").fill("")
    page.get_by_label("Text").fill(handbook)
    page.reload()
    assert_shows(page, submax.compress(handbook, ratio=0.4))
    (other := page.context.new_page()).goto(url)
    assert other.get_by_label("Text").input_value() == sample


def test_a_hung_server_bars_copying_and_each_failure_can_be_tried_again(page, url):
    page.clock.install()
    page.goto(url)
    copy, retry = (page.get_by_role("button", name=name) for name in ("Copy output", "Try again"))
    expect(copy).to_be_enabled()
    held = []
    page.route("**/v1/compress", lambda route: held.append(route))
    page.get_by_label("Question").fill("Who?")
    expect(copy).to_be_disabled()
    page.clock.fast_forward(31_000)
    expect(page.get_by_role("alert")).to_contain_text("has not answered in 30 seconds")
    for failure, message in (
        (lambda route: route.abort(), "cannot be reached"),
        (lambda route: route.fulfill(status=502, body="<h1>Bad gateway</h1>"), "answered with 502"),
    ):
        page.route("**/v1/compress", failure)
        retry.click()
        expect(page.get_by_role("alert")).to_contain_text(message)
    page.unroute_all(behavior="ignoreErrors")
    retry.click()
    expect(copy).to_be_enabled()
    expect(retry).to_be_hidden()


def test_a_report_prints_whole(page, filler):
    page.set_content(report(submax.compress(" ".join(filler(400)), "Who sold the kettle?", mode="fast")))
    pages = [sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(page.pdf())]
    assert "Who sold the kettle?" in pages[0]
    assert len(pages) > 2
    assert "399." in pages[-1]


def test_each_paragraph_of_a_report_runs_in_its_own_direction(page):
    page.set_content(report(submax.compress(["تغادر العبارة في التاسعة.", "It leaves at nine."], ratio=1)))
    arabic, english = (mark.bounding_box()["x"] for mark in page.locator(".text mark").all())
    assert english < page.viewport_size["width"] / 2 < arabic
