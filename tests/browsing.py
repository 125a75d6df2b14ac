"""Headless Chromium, for the tests that open a page."""

import shutil
from pathlib import Path

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
MARKUP = "<script>document.title=1</script><img src=x>"
WIDE, NARROW = 1280, 390
_AXE = Path(__file__).parents[1] / "node_modules/axe-core/axe.min.js"

needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")


def serious_faults(page):
    """What axe, the accessibility checker, finds serious or critical."""
    page.evaluate(_AXE.read_text(encoding="utf-8"))
    return [
        (each["id"], [node["html"] for node in each["nodes"]][:3])
        for each in page.evaluate("axe.run()")["violations"]
        if each["impact"] in ("serious", "critical")
    ]


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
