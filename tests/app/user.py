"""What a user does in the app, with the mouse and with real keystrokes."""

import csv
import io

import pytest
from playwright.sync_api import expect

PATIENCE = 45_000
expect.set_options(timeout=PATIENCE)


def open_file(page, name):
    """Open a file's screen from the list of all files."""
    page.app.overview()
    expect(page.locator("#progress")).to_be_hidden()
    if not page.locator("#files details[open]").count():
        page.click("#files summary")
    page.locator("#files").get_by_role("link", name=name, exact=True).click()
    expect(page.locator("#title")).to_have_text(name)
    settle(page)


def settle(page):
    expect(page.locator("#screen")).to_have_attribute("aria-busy", "false")


def point(page, word, role, nth=0):
    page.locator("#sheets").get_by_role("button", name=word, exact=True).nth(nth).click()
    page.get_by_role("menuitem", name=role).click()
    settle(page)


def type_over(page, box, text, key="Enter"):
    box.click()
    page.keyboard.type(text)
    page.keyboard.press(key)
    settle(page)


def field(page, label):
    return page.locator("#fields").get_by_label(label, exact=True)


def cells(page, column):
    return page.locator(f"#rows [data-kind=row] input[data-name={column}]")


def shown(page, column):
    return cells(page, column).evaluate_all("boxes => boxes.map(box => box.dataset.value)")


def save(page):
    page.click("#save")
    expect(page.locator("#saved")).to_have_text("Saved")


def go_home(page):
    page.click(".brand")
    expect(page.locator("#home")).to_be_visible()
    page.app.overview()
    expect(page.locator("#progress")).to_be_hidden()


def choose(page, more_for, item):
    page.get_by_role("button", name=f"More for {more_for}").first.click()
    page.get_by_role("menuitem", name=item).click()


def download(page, button):
    """Debian's Firefox does not tell Playwright of a download, so the folder is watched."""
    folder = page.context.browser.downloads
    before = set(folder.iterdir())
    page.click(button)
    for _ in range(PATIENCE // 100):
        page.wait_for_timeout(100)
        new = set(folder.iterdir()) - before
        is_whole = new and not any(path.suffix in (".part", ".crdownload") for path in new)
        if is_whole and (data := new.pop().read_bytes()):
            return data
    pytest.fail("Nothing was downloaded.")


def exported(page, format="csv"):
    page.click("#open-export")
    page.select_option("#format", format)
    expect(page.locator("#plan")).to_contain_text(".csv")
    return download(page, "#download")


def rows_of(data, *columns):
    rows = [tuple(row[name] for name in columns) for row in csv.DictReader(io.StringIO(data.decode("utf-8-sig")))]
    return rows if len(columns) > 1 else [each for (each,) in rows]
