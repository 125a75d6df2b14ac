"""One server for each file of tests, and pages that are open at it."""

import pytest

from tests.browsing import WIDE
from tests.web.serving import Server

AT_ONCE = """if (location.host) localStorage.play ??= '{"pace": 0}'"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    started = Server(tmp_path_factory.mktemp("kept"))
    yield started
    started.kill()


@pytest.fixture
def visit(browser, server):
    """Opens a screen in a fresh browser. A script that fails, or asks elsewhere, fails the test."""
    contexts, faults = [], []

    def note_if_foreign(request):
        if not request.url.startswith((server.origin, "data:", "blob:")):
            faults.append(request.url)

    def open_at(screen="", width=WIDE, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": 800}, **options))
        contexts[-1].set_default_timeout(300_000)  # The first time, it waits for the compiler.
        contexts[-1].add_init_script(AT_ONCE)
        contexts[-1].on("weberror", lambda found: faults.append(str(found.error)))
        contexts[-1].on("request", note_if_foreign)
        page = contexts[-1].new_page()
        page.goto(f"{server.address}#/{screen}")
        return page

    yield open_at
    for context in contexts:
        context.close()
    assert not faults
