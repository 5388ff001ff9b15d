import json

import pytest

from tests.browsers import launched
from tests.paper import paper
from tests.statements import HEADER, TEMPLATE, summary


@pytest.fixture(scope="module")
def browser():
    with launched("chromium") as chromium:
        yield chromium


class Review:
    """The page of a review, open on a small laptop's screen."""

    def __init__(self, page, folder):
        self.page, self.folder = page, folder
        self.requests, self.complaints = [], []
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self.complaints.append(error.stack))
        page.on("console", lambda message: self.complaints.append(message.text))
        page.goto((folder / "review.html").as_uri())

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, text):
        for character in text:
            if character == "\t":
                self.press("Tab")
            else:
                self.page.keyboard.type(character)

    def text(self, selector):
        return " ".join(self.page.inner_text(selector).split())

    @property
    def difference(self):
        return self.text("#difference .figure")

    @property
    def chosen(self):
        return self.text("#chosen")

    @property
    def faults(self):
        return self.page.locator("#findings .item:has(.badge.fault) .title").all_inner_texts()

    def cell(self, row, text):
        return self.page.locator(f'#rows tr[data-key="row/{row}"] td', has_text=text)

    def on_paper(self, selector, width=595):
        """The page number and the box, in points, of something drawn on a picture."""
        sheet = self.page.locator(f".sheet:has({selector})")
        paper, box = sheet.bounding_box(), sheet.locator(selector).bounding_box()
        left, top = box["x"] - paper["x"], box["y"] - paper["y"]
        edges = left, top, left + box["width"], top + box["height"]
        return int(sheet.get_attribute("data-page")), [edge * width / paper["width"] for edge in edges]

    def click_paper(self, number, x, y, width=595):
        sheet = self.page.locator(f'.sheet[data-page="{number}"]')
        scale = sheet.bounding_box()["width"] / width
        sheet.click(position={"x": x * scale, "y": y * scale})

    def save(self):
        """Save by keyboard, put the download beside the input, and give its content."""
        with self.page.expect_download() as download:
            self.press("Control+s")
        path = self.folder / download.value.suggested_filename
        download.value.save_as(path)
        return json.loads(path.read_bytes())


@pytest.fixture
def open_page(browser, tmp_path):
    """Open review.html. No script may fail, and nothing may be fetched."""
    opened = []

    def open_review():
        page = browser.new_page(viewport={"width": 1280, "height": 680}, offline=True)
        page.set_default_timeout(20_000)
        opened.append(Review(page, tmp_path))
        return opened[-1]

    yield open_review
    for one in opened:
        one.page.context.close()
        assert one.complaints == []
        assert [url for url in one.requests if not url.startswith("data:")] == [(tmp_path / "review.html").as_uri()]


@pytest.fixture
def review(open_page, cli):
    """Run `proofsum review` and open what it writes."""

    def run(*arguments, status=0):
        done = cli("review", *arguments, "-o", "review.html")
        assert done.returncode == status, done.stderr
        return open_page()

    return run


@pytest.fixture
def statement(tmp_path):
    """Write a small statement and its template, and give the arguments that name them."""

    def write(closing, rows, *pages, template=TEMPLATE, name="march.pdf", header=HEADER, **figures):
        (tmp_path / name).write_bytes(paper(summary(closing, **figures) + header + rows, *pages))
        (tmp_path / "bank.json").write_text(json.dumps({"format": 1} | template))
        return name, "-t", "bank.json"

    return write
