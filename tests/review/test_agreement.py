"""The page adds up as the command does: whatever is typed, both find the same sums wrong, by the same amounts."""

import re
import shutil
from decimal import Decimal
from random import Random

import proofsum
from samples.drawing import SERIES
from tests.paper import SAMPLES

AMOUNT = re.compile(r"^−?[\d,.]+[.,]\d\d$")


def meddle(page, rng, action):
    """Type over an amount, strike its row, or add a row beside it with an amount in the same column."""
    page.press("Alt+f" if action == "field" else "Alt+r")
    rows = {"field": "#fields tr", "figure": "#rows tr:not(.row)"}.get(action, "#rows tr.row")
    amounts = page.page.locator(
        f"{rows} td{':nth-child(3)' if action == 'field' else '.number'} .text", has_text=AMOUNT
    )
    if not (count := amounts.count()):
        return
    amounts.nth(rng.randrange(count)).dispatch_event("click")
    if action in ("Alt+a", "Alt+Shift+A"):
        if page.chosen.endswith("balance"):
            page.press("ArrowLeft")
        column = page.page.get_attribute("#rows td[aria-selected]", "data-column")
        day = re.search(r"\d{4}-\d\d-\d\d", page.text("#rows tr.chosen"))
        page.press(action, "Escape")
        if day:
            page.page.locator("#rows tr.chosen td[data-column]").first.dispatch_event("click")
            page.type(f"{day[0]}\n")
        page.page.dispatch_event(f'#rows tr.chosen td[data-column="{column}"]', "click")
    if action == "strike":
        page.press("Alt+x")
    else:
        page.type(f"{rng.randrange(-50, 50)}\n")


def shown_differences(page):
    group = "." if re.search(r",\d\d$", page.difference) else ","
    return sorted(
        (text.split("\n")[1].lower(), Decimal(match[1].replace(group, "").replace(",", ".")))
        for text in page.page.locator("#findings .item").all_inner_texts()
        if (match := re.search(r"Off by ([\d,.]*\d)", text))
    )


def found_differences(path):
    return sorted(
        (finding.name.replace("_", " ").lower(), abs(finding.difference))
        for finding in proofsum.extract(path, allow_unreconciled=True)[0].findings
        if finding.fails and finding.difference
    )


def test_the_page_and_the_command_agree_on_every_series(review, tmp_path):
    samples = [min((SAMPLES / series).glob("*.pdf")) for series in SERIES] + [SAMPLES / "quarry-stock/2025-03.xlsx"]
    paths = [shutil.copy(sample, tmp_path / f"{sample.parent.name}{sample.suffix}") for sample in samples]
    page, rng = review(*paths), Random(1)
    for path in paths:
        page.page.locator("#documents .item", has_text=path.name).first.dispatch_event("click")
        assert page.faults == [], path.name
        for action in ("cell", "figure", "field", "strike", "Alt+a", "Alt+Shift+A"):
            meddle(page, rng, action)
        page.save()
        assert shown_differences(page) == found_differences(path) != [], path.name
