"""Draw statements as a line printer sets them: on an even pitch, so that spacing says little about whose a line is."""

import datetime
import io
from decimal import Decimal
from random import Random

from reportlab.pdfgen.canvas import Canvas

KINDS = ("Card payment", "DIRECT DEBIT", "Transfer", "Standing order", "CREDIT PN:931", "Cash", "Giro 0412", "Fee")
WORDS = (
    *("Alder", "Brunoy", "Castell", "Dunmore", "Elsted", "Farrow", "Gallery", "Harbour", "Insurance", "Joinery"),
    *("rent", "invoice", "contract", "member", "depot", "savings", "Ltd", "Road", "Sons", "Northgate"),
)
CHARGES = ("0.30% credit interest", "Account keeping", "Online entries", "9.60% on the overdraft", "Postage")
NOTICES = (
    "Please check this statement and tell us of any error.",
    "Your deposits are protected within the legal limits.",
    "See the notes overleaf",
    "Our branch is closed on public holidays.",
)
SIZE, AMOUNT_END, ROWS_TOP = 9, 92, 810


class Typewritten:
    """One seed gives one publisher's habits, and one statement with them."""

    def __init__(self, seed):
        self._random = random = Random(seed)
        self._text_at = random.choice((8, 12, 16, 22))
        self._indent = random.choice((0, 0, 0, 1, 2, 3))
        self._share_above = random.choice((0,) * 7 + (0.5, 1))
        self._most_lines = random.choice((1, 1, 2, 3, 4, 6))
        self._blank_in_row = random.random() < 0.15 and not self._share_above
        self._blank_after_row = random.random() < 0.2 and not self._blank_in_row
        self._is_upper, self._leading = random.random() < 0.4, random.choice((10, 10.5, 11, 12))
        self._page_lines, self._is_carried = random.randint(22, 60), random.random() < 0.6
        self._balance = self.opening = Decimal(random.randint(200_000, 900_000)) / 100
        self.rows, self.pages = [], [[*self._head(1), self._sum("Opening balance")]]
        count = random.randint(4, 18)
        for number in range(count):
            self._add_row(datetime.date(2025, 3, 1 + number * 27 // count), is_last=number == count - 1)
        self.closing = self._balance
        self._add_end()

    def _head(self, page):
        heading = "Date".ljust(self._text_at) + "Details".ljust(AMOUNT_END - self._text_at - 6) + "Amount"
        return ["Thornmere Savings", f"Statement 3/2025    Sheet {page}", "Account 40017722", "", heading]

    def _sum(self, label):
        indent = self._random.choice((0, self._text_at, 40))
        return (" " * indent + label).ljust(AMOUNT_END - 14) + f"{self._balance:,.2f}".rjust(14)

    def _text(self):
        random = self._random
        digits = str(random.randrange(10 ** random.randint(4, 18)))
        words = " ".join(random.sample(WORDS, random.choice((1, 1, 2, 2, 3, 5))))
        dated = f"{words} {random.randint(1, 28):02}.02.2025"
        text = random.choice((words, words, words, digits, f"REF: {digits}", f"{words} {digits}"[:50], dated))
        return text.upper() if self._is_upper else text

    def _charges(self):
        """Return the lines on which a last row often breaks itself down."""
        random = self._random
        lines = [f"{each:<30}{random.randint(0, 900) / 100:>8.2f}" for each in random.sample(CHARGES, 2)]
        closing = [
            "Settled from 01.01.2025 to 31.03.2025",
            "for account 40017722",
            "VAT no. 812 2244",
            "Exempt service",
        ]
        return [" " * random.randint(0, 1) + each for each in lines[: random.randint(0, 2)]] + closing

    def _add_row(self, day, is_last):
        random = self._random
        amount = Decimal(random.randint(-30_000, 25_000) or 1) / 100
        lines = [self._text() for _ in range(random.randint(0, self._most_lines))]
        lines = self._charges() if is_last and not self._share_above and random.random() < 0.4 else lines
        texts = [random.choice(KINDS), *lines]
        at = int(self._share_above * len(lines))
        for index, text in enumerate(texts):
            start = f"{day:%d.%m.}" if index == (at if self._share_above < 1 else 0) else ""
            line = start.ljust(self._text_at + self._indent * (index > 0)) + text
            self._add(line.ljust(AMOUNT_END - 14) + f"{amount:,.2f}".rjust(14) if index == at else line)
            self._balance += amount * (index == at)
            self.pages[-1] += [""] * (self._blank_in_row and index == 0 and bool(lines))
        self.pages[-1] += [""] * self._blank_after_row
        self.rows.append({"date": str(day), "amount": str(amount), "description": " ".join(" ".join(texts).split())})

    def _add(self, line):
        if len(self.pages[-1]) >= self._page_lines:
            self.pages[-1] += [self._sum("Carried forward")] * self._is_carried + ["", "0701", "K00101729", NOTICES[2]]
            self.pages.append(self._head(len(self.pages) + 1) + [self._sum("Brought forward")] * self._is_carried)
        self.pages[-1].append(line)

    def _add_end(self):
        random = self._random
        self.pages[-1] += [""] * random.randint(0, 1) + [self._sum("Closing balance")] + [""] * random.randint(0, 2)
        self.pages[-1] += [" " * random.choice((0, self._text_at)) + each for each in random.sample(NOTICES, 2)]

    def pdf(self):
        out = io.BytesIO()
        canvas = Canvas(out, pagesize=(595, 842), invariant=1)
        for page in self.pages:
            canvas.setFont("Courier", SIZE)
            for row, line in enumerate(page):
                canvas.drawString(20, ROWS_TOP - self._leading * row, line)
            canvas.showPage()
        canvas.save()
        return out.getvalue()
