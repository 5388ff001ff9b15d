"""Start the real browsers. scripts/install-tools provides them."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright


@contextmanager
def launched(name, **options):
    """The system's browser where there is one, or else Playwright's own build."""
    with sync_playwright() as playwright:
        if name == "chromium":
            path = shutil.which(name) or shutil.which("google-chrome")
            browser = playwright.chromium.launch(executable_path=path, **options)
        elif path := shutil.which("firefox-esr"):
            browser = playwright.firefox.launch(channel="moz-firefox", executable_path=path, **options)
        else:
            browser = playwright.firefox.launch(**options)
        with browser:
            yield browser
