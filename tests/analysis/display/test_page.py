"""Pages, opened in headless Chromium."""

import simulator
from simulator.cli.main import run
from tests.analysis.helpers import LONG, QUIET
from tests.browsing import MARKUP, needs_chromium

pytestmark = needs_chromium


def test_a_page_for_eight_long_names_fits_wide_and_narrow_and_needs_no_other_file(
    browser, tmp_path
):
    path = tmp_path / "page.html"
    line = f"simulate palace --seat {LONG} --players 8 --set packs=2 --games 200 --seed 5"
    assert run([*line.split(), "--report", str(path)]) == 0
    page, fetched, faults = browser.new_page(), [], []
    page.on("request", lambda request: fetched.append(request.url))
    page.on("console", lambda message: faults.append(message.text))
    page.goto(path.as_uri())
    assert (fetched, faults) == ([path.as_uri()], [])
    assert page.inner_text(".verdict").startswith(f"{LONG} wins ")
    assert page.locator("table").first.locator("tbody tr").count() == 8
    assert "two packs" in page.inner_text("details")
    assert page.inner_text("pre").endswith(f"--seat {LONG} --games 200 --seed 5")
    pictures = page.evaluate("[...document.images].map(image => [image.naturalWidth, image.alt])")
    assert len(pictures) == 4
    assert all(width > 0 and about for width, about in pictures)
    for width in (1280, 320):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_name_with_markup_stays_text_in_a_page_and_in_a_notebook(browser, tmp_path):
    result = simulator.variants("palace", {"pub": "pub", MARKUP: "standard"}, games=20, **QUIET)
    result.report(tmp_path / "page.html")
    for text in ((tmp_path / "page.html").read_text(encoding="utf-8"), result._repr_html_()):
        page = browser.new_page()
        page.set_content(text)
        assert page.locator("script, img[src=x]").count() == 0
        assert page.locator("th").nth(2).inner_text() == MARKUP
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
