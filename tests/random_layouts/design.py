"""What stays the same from month to month: one bank's habits, and one customer."""

from samples.drawing.flow import A4, LETTER, House
from samples.drawing.ledger import digits

from .dice import Dice, wordings
from .notation import COUNTRIES, Notation

FONTS = {
    "sans": ("Helvetica", "Helvetica-Bold"),
    "serif": ("Times-Roman", "Times-Bold"),
    "typewriter": ("Courier", "Courier-Bold"),
    "embedded": ("Vera", "VeraBd"),
}
COLOURS = ("#000000", "#164a8a", "#8a1c2b", "#1d6b45", "#54367d")
UNSIGNED = ("{}", "{}")


class Design:
    """Signs are pairs of forms: for a negative number, and for any other."""

    def __init__(self, seed):
        self.dice = dice = Dice(f"layout {seed}")
        (self.locale,) = dice.choices(list(COUNTRIES), [country.weight for country in COUNTRIES.values()])
        self.language, self.country = self.locale[:2], COUNTRIES[self.locale]
        self.card = dice.maybe("card", 0.22)
        self._choose_words()
        self._choose_notation()
        self._choose_columns()
        self._choose_signs()
        self._choose_figures()
        self._choose_look()
        self._choose_customer()

    def _choose_words(self):
        chosen = {key: self.dice.choice(options) for key, options in wordings(self.language).items()}
        if self.card:
            chosen |= {key.removeprefix("card_"): value for key, value in chosen.items() if key.startswith("card_")}
            chosen["account"] = chosen["card"]
        self.words = {key: value.split("~") if "~" in value else value for key, value in chosen.items()}

    def _choose_notation(self):
        dice, country = self.dice, self.country
        self.notation = Notation(self.locale, dice.one("numbers", country.numbers), country.symbol, dice.random() < 0.4)
        full, short = dice.choice(country.dates).split("~")
        self.row_date = dice.one("dates", {full: 1, short: 2 if self.card else 0.6})
        self.full_date = dice.one("period dates", {full: 3, country.long_date: 2})
        self.period = not dice.maybe("statement date only", 0.25 if self.card else 0.1)
        self.closing_day = dice.randint(8, 24) if dice.maybe("mid-month period", 0.8 if self.card else 0.25) else None
        self.row_symbol = dice.maybe("currency in rows", 0.15)
        self.summary_symbol = dice.maybe("currency in summary", 0.55)

    def _choose_columns(self):
        dice = self.dice
        if self.card:
            self.amounts = dice.one("amounts", {"signed": 7, "two columns": 1, "sections": 3})
        else:
            marked = 3 if self.language == "nl" else 0.6
            sections = 4 if self.locale == "en_US" else 0.5
            weights = {"signed": 4, "two columns": 5, "sign column": marked, "sections": sections}
            self.amounts = dice.one("amounts", weights)
        self.sectioned = self.amounts == "sections"
        plain = not (self.card or self.sectioned)
        self.running = dice.one("running balance", {"every row": 5, "once a day": 1.5, "none": 4}) if plain else "none"
        self.newest_first = plain and self.running != "once a day" and dice.maybe("newest first", 0.14)
        self.second_date = dice.one("second date", {"none": 6, "beside": 3, "after description": 1})
        self.date_once = plain and self.second_date == "none" and dice.maybe("date once a day", 0.2)
        self.reference = dice.one("reference", {"none": 8, "before description": 1, "after description": 1.5})
        self.descriptions = dice.one("descriptions", {"one line": 3, "wrapped": 4, "stacked": 3})
        self.amount_last = self.descriptions != "one line" and dice.maybe("amount on last line", 0.12)
        self.amount_first = self.sectioned and not self.amount_last and dice.maybe("amount before description", 0.15)
        two = self.amounts == "two columns"
        self.credit_first = two and dice.maybe("credits first", 0.2)
        self.filler = dice.one("unused column", {"blank": 8, "dash": 1, "zero": 1}) if two else "blank"

    def _choose_signs(self):
        dice, (debit, credit) = self.dice, self.words["marks"]
        english = self.language == "en"
        # Most cards print a debt as a positive number, so that it is a payment which gets the mark.
        self.flipped = self.card and dice.maybe("debts positive", 0.9 if english else 0.6)
        forms = {("-{}", "{}"): 8, ("{}-", "{}"): 2, ("–{}", "{}"): 0.5, ("({})", "{}"): english}
        if self.flipped:
            forms["{} " + credit, "{}"] = 5 if english else 1
        else:
            forms |= {("-{}", "+{}"): 2, ("{}-", "{}+"): 1, ("- {}", "+ {}"): 1, ("{} -", "{} +"): 0.5}
            forms["{} " + debit, "{} " + credit] = 3 if self.language in ("de", "pt", "en") else 0.5
            if self.amounts != "signed":
                forms["{} " + debit, "{}"] = 2 * english
        self.signs = dice.one("signs", forms)
        always = self.amounts == "signed"
        self.row_signs = self.signs if always or (self.sectioned and dice.maybe("signed sections", 0.5)) else UNSIGNED
        self.total_signs = self.signs if dice.maybe("signed totals", 0.35) else UNSIGNED

    def _choose_figures(self):
        dice = self.dice
        places = {"beside": 5, "above": 2, "none": 0 if self.card or self.sectioned else 3}
        self.summary = dice.one("summary labels", places)
        summarised = self.summary != "none"
        ends = {"in table": 0 if self.sectioned else 3, "around table": 1, "summary only": 4 * summarised}
        self.balances = dice.one("balances", ends)
        self.dated_labels = self.summary != "above" and dice.maybe("dates in balance labels", 0.25)
        in_table = self.balances == "in table"
        self.dated_ends = in_table and not self.dated_labels and dice.maybe("dated balance lines", 0.35)
        self.totals = summarised and dice.maybe("totals in summary", 0.8)
        self.turnover = self.amounts == "two columns" and dice.maybe("column totals", 0.35)
        self.carried = in_table and not self.newest_first and dice.maybe("carried lines", 0.5)
        self.look_alike = dice.one("look-alike table", {"none": 8, "daily": 0 if self.card else 1, "pending": 1})

    def _choose_look(self):
        dice = self.dice
        american = self.locale[3:] in ("US", "CA", "MX")
        paper = (LETTER if american else A4)[:: -1 if dice.maybe("landscape", 0.06) else 1]
        font = dice.one("font", {"sans": 5, "serif": 2, "typewriter": 1, "embedded": 2})
        bank = self.words["bank"]
        imprint = f"{bank} · {digits(dice, '0## 555 01##')} · {bank.split()[-1].lower()}.example"
        size = dice.choice((7.5, 8, 8.5, 9, 9.5))
        self.house = House(bank, imprint, dice.choice(COLOURS), paper, FONTS[font], size, self.words["page"])
        self.rules = dice.one("rules", {"none": 4, "between rows": 3, "stripes": 2, "grid": 2})
        self.header = dice.one("header", {"plain": 3, "pale": 2, "dark": 2})
        self.repeat_header = not dice.maybe("header on first page only", 0.15)
        self.shift = self.repeat_header and dice.maybe("columns shift after page 1", 0.1)
        self.capitals = dice.maybe("capital headings", 0.25)
        self.stacked_headings = dice.maybe("two-line headings", 0.3)
        self.heading_currency = not self.row_symbol and dice.maybe("currency in headings", 0.25)
        self.align = dice.one("figures aligned", {"right": 18, "left": 1, "centre": 1})
        self.hanging = dice.random() < 0.5
        self.padding = dice.choice((0.5, 1.5, 2.5, 4))
        self.gutter = dice.choice((10, 14, 22))
        self.colon = dice.choice(("", "", " :" if self.language == "fr" else ":"))
        self.titled = dice.random() < 0.6
        self.summary_left = dice.random() < 0.5
        self.margin_code = dice.maybe("text up the margin", 0.12)
        self.watermark = dice.maybe("watermark", 0.06)

    def _choose_customer(self):
        dice = self.dice
        if self.card:
            pattern = dice.choice(("XXXX XXXX XXXX 7###", "49## **** **** 7###"))
        elif self.words["account"] == "IBAN":
            pattern = self.locale[3:] + "00 #### #### #### #### ##"
        else:
            pattern = dice.choice(("7#######", "###-######-#", "#### #### ####"))
        self.account = digits(dice, pattern)
        number, street = dice.randint(2, 98), self.words["street"]
        street = f"{number} {street}" if self.language in ("en", "fr") else f"{street} {number}"
        self.address = (self.words["holder"], street, digits(dice, "0#### ") + dice.choice(("Orvel", "Marenna")))
