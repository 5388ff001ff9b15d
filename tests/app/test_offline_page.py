"""The offline page, in each browser."""

import shutil

from tests.paper import SAMPLES

from .user import download


def test_the_offline_page_downloads_its_corrections(browser, cli, tmp_path):
    shutil.copy(SAMPLES / "illegible-amount/2025-05.pdf", tmp_path / "may.pdf")
    cli("review", "may.pdf", "-o", "review.html")
    page = browser.new_page()
    page.goto((tmp_path / "review.html").as_uri())
    page.keyboard.type("142.00")
    (tmp_path / "may.corrections.json").write_bytes(download(page, "#save"))
    page.context.close()
    assert "reconciled with 1 correction" in cli("check", "may.pdf").stderr
