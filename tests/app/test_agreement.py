"""Whatever is pointed at, typed, undone and saved, and however often the app starts, the export is the screen."""

import json
import random
from decimal import Decimal

import pytest

from tests.learning.test_statements import EARLY, ROWS, month
from tests.paper import SAMPLES, paper

from .test_folder import INVOICE

STEPS = 45
FILES = {
    "shipped": lambda: (SAMPLES / "prairie-checking/2025-02.pdf").read_bytes(),
    "illegible": lambda: (SAMPLES / "illegible-amount/2025-05.pdf").read_bytes(),
    "learned": lambda: paper(month(ROWS)),
    "question": lambda: paper(month(EARLY)),
    "invoice": lambda: paper(INVOICE.format(number="M-101", day=14)),
}
ANSWERS = {"dates": ["day-first", "month-first"], "currency": ["CHF", "USD", ""], "supplier": ["Ash & Elm", ""]}


class User:
    def __init__(self, start, seed):
        self.start, self.random, self.changes, self.compared = start, random.Random(seed), [], 0
        self.app = start()
        self.address = f"files/{self.app.overview()['files'][0]['id']}/0"
        self.screen = self.ask("screen")
        self.words = json.loads(self.app.request("GET", f"{self.address}/words/1")[2])

    def ask(self, what, **more):
        answer = self.app.post(f"{self.address}/{what}", changes=self.changes, **more)
        assert "nternal error" not in answer.get("error", ""), self.changes
        return answer

    def change(self, action, **change):
        self.changes.append({"action": action, **change})
        answer = self.ask("screen", isLastNew=True)
        if "error" in answer:
            self.changes.pop()
        else:
            self.screen = answer

    def point(self):
        role = self.random.choice(self.screen["roles"])
        left, top, right, bottom = self.random.choice(
            [each for each in self.words if role["takes"] in (*each["kinds"], "any")] or self.words
        )["box"]
        self.change("point", key=role["role"], place=[1, (left + right) / 2, (top + bottom) / 2])

    def answer(self):
        topic = self.random.choice(list(ANSWERS))
        self.change("answer", key=topic, text=self.random.choice(ANSWERS[topic]))

    def type(self):
        for document in self.screen["documents"]:
            cells = [pair for line in document["lines"] for pair in line["cells"].items()]
            fields = [(each["name"], each) for each in document["fields"]]
            name, cell = self.random.choice(self.random.choice([cells or fields, fields]))
            texts = [cell["typed"].replace("2025", "2024"), cell["typed"] + "1", "Tea", "142.00 D", ""]
            self.change("type", key=cell["key"], values={name: self.random.choice(texts)})

    def move_a_row(self):
        """A row that is struck and added again still adds up."""
        for line in self.random.sample(
            lines := [line for each in self.screen["documents"] for line in each["lines"]], bool(lines)
        ):
            self.change("add", key=line["key"], values={name: cell["typed"] for name, cell in line["cells"].items()})
            self.change("strike", key=line["key"])

    def take_back(self):
        pins = [("unpoint", each["key"]) for each in self.screen["pins"]]
        corrections = [("revert", one["key"]) for each in self.screen["documents"] for one in each["corrections"]]
        for action, key in self.random.sample(pins + corrections, bool(pins + corrections)):
            self.change(action, key=key)

    def undo(self):
        self.changes = self.changes[:-1]
        self.screen = self.ask("screen")

    def restart(self):
        self.app.stop()
        self.app = self.start()
        self.app.overview()
        assert outline(self.ask("screen")) == outline(self.screen)

    def save(self):
        """Most of what is done at random does not add up, so the user undoes it until the document does."""
        while self.changes and (self.screen["obstacle"] or (not adds_up(self.screen) and self.random.random() < 0.9)):
            self.undo()
        if self.screen["obstacle"]:
            return
        seen, saved = self.screen, self.ask("save", revision=self.screen["revision"])
        assert "error" not in saved, (saved, self.changes)
        assert outline(saved) == outline(seen), self.changes
        self.changes, self.screen = [], saved
        exported = [each for data in self.app.export("json").values() for each in json.loads(data)["documents"]]
        self.screen = self.ask("screen")
        proved = [each for each in exported if each["status"] == "reconciled"]
        assert len(proved) == sum(each["status"] == "reconciled" for each in self.screen["documents"])
        for (_, currency, fields, rows), document in zip(outline(self.screen), proved, strict=False):
            assert currency == document["fields"].get("currency")
            assert fields == {name: document["fields"].get(name) for name in fields}
            assert sorted(map(str, rows)) == sorted(
                str({name: row.get(name) for name in rows[0]}) for row in document["rows"]
            )
            self.compared += 1


def adds_up(screen):
    return all(each["status"] == "reconciled" for each in screen["documents"])


def outline(screen):
    def row(cells, columns):
        values = {each["name"]: cells[each["name"]]["value"] for each in columns}
        if "money_in" in values:
            sides = values.pop("money_in"), values.pop("money_out")
            assert sides[0] is None or (sides[1] is None and Decimal(sides[0]) > 0)
            values["amount"] = sides[0] or sides[1]
        return values

    return [
        (
            each["status"],
            each["currency"],
            {field["name"]: field["value"] for field in each["fields"] if "/" not in field["name"]},
            [row(line["cells"], each["columns"]) for line in each["lines"] if line["kind"] in ("row", "added")],
        )
        for each in screen["documents"]
    ]


@pytest.mark.parametrize("name", FILES)
def test_the_export_is_the_screen(name, folder, start):
    (folder / "file.pdf").write_bytes(FILES[name]())
    user = User(start, name)
    if name == "illegible":
        (fault, *_) = user.screen["documents"][0]["findings"]
        user.change("type", key=fault["key"], values={"money_out": "142.00"})
        user.save()
    if name == "question":
        user.change("answer", key="dates", text="day-first")
        user.save()
    steps = {
        user.point: 6,
        user.type: 8,
        user.answer: 3,
        user.move_a_row: 2,
        user.take_back: 2,
        user.undo: 2,
        user.save: 6,
    }
    for number, step in enumerate(user.random.choices(list(steps), list(steps.values()), k=STEPS), 1):
        step()
        if number % (STEPS // 2) == 0:
            user.restart()
    user.save()
    assert user.compared > 1
