"""Fictional pages in the habits of real ones. A file's first line has its locale and its rows' amounts."""

from pathlib import Path

import pytest

from tests.paper import values

from .teacher import learned


@pytest.mark.parametrize("path", sorted(Path(__file__).with_name("pages").glob("*.txt")), ids=lambda path: path.stem)
def test_the_page_is_learned(path):
    first, page = path.read_text(encoding="utf-8").split("\n", 1)
    locale, *amounts = first.split()
    taught = learned(page, locale=locale)
    assert taught.proved
    assert sorted(values(taught.documents[0], "amount")) == sorted(amounts)
