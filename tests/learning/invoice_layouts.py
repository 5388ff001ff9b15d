"""Draw seeded invoices in the habits of common invoicing software. A seed gives a layout, and a month its contents."""

import random
import re
import string
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

GOODS = ["Oak shelf", "Wall bracket", "Hinge 40 mm", "Site visit", "Sanding disc P120", "Wood glue", "Drawer runner"]
HEADINGS = {
    "position": ["Pos", "#", "No."],
    "code": ["SKU", "Item code"],
    "date": ["Date"],
    "description": ["Description", "Item", "Service"],
    "quantity": ["Qty", "Quantity", "Hours"],
    "unit": ["Unit"],
    "price": ["Price", "Unit price", "Rate"],
    "discount": ["Discount", "Disc."],
    "rate": ["VAT", "Tax %"],
    "amount": ["Amount", "Total", "Line total"],
    "tax": ["Tax"],
    "gross": ["Gross"],
}
ROWS_A_PAGE = 9


@dataclass
class Invoice:
    pages: list[str]
    amounts: list[Decimal]
    net: Decimal
    tax: Decimal
    total: Decimal
    number: str
    date: str
    texts: list[str]
    sums: list
    """These are the lines under the items, each as its label and its amount."""


class InvoiceLayout:
    def __init__(self, seed):
        self.seed = seed
        dice = random.Random(seed)

        def chance(share):
            return dice.random() < share

        self.unit, self.scale = dice.choice([*[(Decimal("0.01"), 1)] * 6, (Decimal(1), 100), (Decimal("0.001"), 1)])
        self.marks = dice.choice([",.", ",.", ".,", " ,", "'."])
        self.symbol = dice.choice(["{}", "{}", "${}", "{} €"]) if self.unit == Decimal("0.01") else "{}"
        priced = chance(0.85)
        self.tax = dice.choice(["none", "one", "one", "one", "two", "grid", "split", "included", "columns"])
        wanted = {
            "position": chance(0.3),
            "code": chance(0.25),
            "date": chance(0.15),
            "description": True,
            "quantity": priced,
            "unit": priced and chance(0.25),
            "price": priced,
            "discount": priced and chance(0.25),
            "rate": self.tax in ("two", "grid") or (self.tax == "one" and chance(0.3)),
            "amount": True,
            "tax": self.tax == "columns",
            "gross": self.tax == "columns",
        }
        self.columns = [name for name in wanted if wanted[name]]
        if priced and chance(0.2):
            self.columns.insert(0, self.columns.pop(self.columns.index("quantity")))
        self.headings = {name: dice.choice(HEADINGS[name]) for name in self.columns} if chance(0.92) else None
        self.money_off, self.notes, self.carries = chance(0.4), chance(0.3), chance(0.5)
        simple = self.tax in ("none", "one", "split")
        self.discount = simple and chance(0.3) and dice.choice([1, -1])
        self.shipping = simple and chance(0.35) and dice.choice(["before", "after"])
        self.subtotal = self.tax != "none" or chance(0.6)
        self.net_line, self.paid, self.due_above = chance(0.4), self.subtotal and chance(0.25), chance(0.2)
        self.rounds = self.tax == "split" and self.unit == Decimal("0.01") and chance(0.5)
        self.block = dice.choice(["column", "column", "column", "left", "inline", "across"])
        self.total_label = dice.choice(["Total", "Grand total", "Invoice total", "TOTAL"])
        self.rows = dice.choice([1, 1, 2, 3, 4, 6, 14])

    @property
    def answers(self):
        """What a user would say where the page prints no currency, and its decimals are in doubt."""
        return {Decimal(1): {"currency": "JPY"}, Decimal("0.001"): {"currency": "KWD"}}.get(self.unit) or (
            {"currency": "USD"} if "$" in self.symbol else {}
        )

    def round(self, number):
        return number.quantize(self.unit, ROUND_HALF_UP)

    def money(self, number):
        text = f"{abs(self.round(number)):,}".translate(str.maketrans(",.", self.marks))
        return "-" * (number < 0) + self.symbol.format(text)

    def draw(self, month=0, disguised=False, fault=None):
        """With `fault`, the amount of that number among the rows and the sums is printed too high."""
        dice = random.Random(f"{self.seed} {month}")
        items = [self._item(dice, at) for at in range(dice.choice([1, 2, 5, 12]) if month else self.rows)]
        sums, grid, net, tax, total = self._sums(dice, items)
        amounts = [item["value"] for item in items]
        if fault is not None:
            at, error = fault % (len(items) + len(sums)), 7 * self.scale + 13 * self.unit
            if at < len(items):
                items[at]["amount"] = self.money(amounts[at] + error)
            else:
                sums[at - len(items)][1] += error
        number, day = f"F-{2041 + month}", 14 + month
        head = ["Fernhollow Joinery Ltd", "", f"Invoice number   {number}", f"Invoice date     {day}/03/2025"]
        head += [
            f"Due date         {day}/04/2025",
            *[f"Amount due       {self.money(sums[-1][1])}"] * self.due_above,
            "",
        ]
        pages, width = self._table(items, head)
        pages[-1] += ["", *grid, *self._block(sums, width), "", "", "Thank you for your order."]
        texts = ["\n".join(page) for page in pages]
        texts = [disguise(text, self.seed) for text in texts] if disguised else texts
        return Invoice(
            texts, amounts, net, tax, total, number, f"2025-03-{day}", [item["description"] for item in items], sums
        )

    def _item(self, dice, at):
        quantity = dice.choice([1, 1, 1, 2, 3, 5, 12])
        price = self.round(
            Decimal(dice.choice([dice.randrange(100, 60000), 500 * dice.randrange(1, 40)])) / 100 * self.scale
        )
        off = dice.choice([0, 5, 10]) if "discount" in self.columns else 0
        value = self.round(quantity * price * (100 - off) / 100)
        rate = dice.choice([20, 5]) if self.tax in ("two", "grid") else 20
        tax = self.round(value * rate / 100)
        return {
            "position": str(at + 1),
            "code": dice.choice(["A-", "70"]) + str(dice.randrange(100, 999)),
            "date": f"{at + 1:02}/03/2025",
            "description": dice.choice(GOODS),
            "quantity": str(quantity),
            "unit": dice.choice(["pcs", "h"]),
            "price": self.money(price),
            "discount": (self.money(quantity * price - value) if self.money_off else f"{off}%") if off else "",
            "rate": f"{rate}%",
            "amount": self.money(value),
            "tax": self.money(tax),
            "gross": self.money(value + tax),
            "value": value,
        }

    def _sums(self, dice, items):
        net = sum(item["value"] for item in items)
        sums, grid = [["Subtotal", net]] * self.subtotal, []
        shipping = self.round(Decimal(dice.choice(["4.95", "12.50"])) * self.scale)
        if self.discount:
            off = self.round(net * 3 / 100)
            sums, net = [*sums, ["Discount 3%", off * self.discount]], net - off
        if self.shipping == "before":
            sums, net = [*sums, ["Shipping", shipping]], net + shipping
        if self.net_line and len(sums) > 1 and self.tax != "none":
            sums.append(["Net amount", net])
        bases = {rate: sum(item["value"] for item in items if item["rate"] == f"{rate}%") for rate in (20, 5)}
        rated = [(rate, base, self.round(base * rate / 100)) for rate, base in bases.items() if base]
        taxes = {
            "one": [["VAT 20%", self.round(net / 5)]],
            "split": [[f"{name} 9%", self.round(net * 9 / 100)] for name in ("CGST", "SGST")],
            "two": [[f"VAT {rate}%", tax] for rate, _, tax in rated],
            "grid": [["Total VAT", sum(tax for *_, tax in rated)]],
            "columns": [["Total VAT", sum(self.round(item["value"] / 5) for item in items)]],
        }.get(self.tax, [])
        if self.tax == "grid":
            cells = [("Rate", "Base", "VAT"), *((f"{r}%", self.money(b), self.money(t)) for r, b, t in rated)]
            grid = [f"{rate:<6}{base:>14}{tax:>14}" for rate, base, tax in cells] + [""]
        tax = sum(amount for _, amount in taxes)
        sums, total = [*sums, *taxes], net + tax
        if self.shipping == "after":
            sums, total = [*sums, ["Shipping", shipping]], total + shipping
        if self.rounds and (rest := total.quantize(1) - total):
            sums, total = [*sums, ["Round off", rest]], total + rest
        sums.append([self.total_label, total])
        if self.tax == "included":
            tax = self.round(total / 6)
            sums, net = [[self.total_label, total], ["Includes VAT 20%", tax], ["Net amount", total - tax]], total - tax
        elif self.paid:
            paid = self.round(total * 3 / 10)
            sums += [["Paid", paid], ["Balance due", total - paid]]
        return sums, grid, net, tax, total

    def _table(self, items, head):
        widths = {"position": 3, "description": 18, "quantity": 8, "unit": 4, "rate": 5, "code": 9}

        def line(cells):
            sides = {
                name: "<" if name in ("position", "code", "date", "description", "unit") else ">" for name in cells
            }
            return "  ".join(f"{cells[name]:{sides[name]}{widths.get(name, 11)}}" for name in self.columns)

        blank = dict.fromkeys(self.columns, "")
        header = [line(self.headings)] if self.headings else []
        pages = [[*head, *header]]
        for at, item in enumerate(items):
            if at and not at % ROWS_A_PAGE:
                so_far = self.money(sum(each["value"] for each in items[:at]))
                carried = [
                    line(blank | {"description": f"{word} forward", "amount": so_far})
                    for word in ("Carried", "Brought")
                ]
                pages[-1] += carried[:1] * self.carries
                pages.append([*head[:4], "", *header, *carried[1:] * self.carries])
            pages[-1] += [line(item), *[line(blank | {"description": "as agreed"})] * (self.notes and at % 2 == 0)]
        return pages, len(line(blank))

    def _block(self, sums, width):
        cells = [(label, self.money(amount)) for label, amount in sums]
        if self.block == "across" and len(cells) <= 5:
            return ["".join(f"{cell[part]:>18}" for cell in cells) for part in (0, 1)]
        if self.block == "inline":
            return [f"{label}: {amount}".rjust(width) for label, amount in cells]
        indent = 0 if self.block == "left" else max(width - 32, 0)
        return [" " * indent + label + amount.rjust(width - indent - len(label)) for label, amount in cells]


def disguise(text, seed):
    """Swap the letters for others, so that no word is known."""
    letters = "".join(random.Random(seed).sample(string.ascii_lowercase, 26))
    swap = str.maketrans(string.ascii_letters, letters + letters.upper())
    return re.sub(r"[A-Za-z]+", lambda word: word[0].translate(swap), text)
