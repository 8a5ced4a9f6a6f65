"""Chromium, driven by Playwright."""

from contextlib import contextmanager

from tests.editors.needs import PATIENCE_SECONDS, missing, program

try:
    from playwright.sync_api import expect, sync_playwright
except ImportError:
    missing("playwright")

__all__ = ["chromium", "expect"]
expect.set_options(timeout=PATIENCE_SECONDS * 1000)

# Nothing but the page under test is reachable.
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def chromium():
    executable = program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=_FLAGS)
        try:
            yield browser
        finally:
            browser.close()
