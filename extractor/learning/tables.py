"""A statement template's `columns` and `tables`, from its sections."""

import re
from collections.abc import Sequence

from ..layout.lines import gap_between
from ..template.build import Json
from .columns import columns_of, zones_of
from .labels import closed, period_side, quotable
from .privacy import Privacy
from .roles import MOVES, SIDES
from .sections import Figure, Row, Section
from .signs import Signs, printed_sign, title_of
from .study import Study
from .vocabulary import words_of


class Tables:
    def __init__(
        self,
        study: Study,
        privacy: Privacy,
        real: Sequence[Section],
        passed_over: Sequence[Section],
        newest_first: bool,
    ) -> None:
        self._ends = ("end", "start") if newest_first else ("start", "end")
        self._study, self._privacy, self._real, self._passed_over = study, privacy, real, passed_over
        self._rows = [row for section in real for row in section.rows]
        self._inherits = any("date" not in row.cells for row in self._rows)

    def keys(self, signs: Signs) -> Json:
        groups: dict[tuple[bool, tuple[str, ...]], list[Section]] = {}
        for section in self._real:
            out = title_of(self._study, section) in (signs.out_titles or ())
            groups.setdefault((out, self._shape(section)), []).append(section)
        usual = max(
            (shape for _, shape in groups),
            key=lambda shape: sum(len(s.rows) for s in self._real if self._shape(s) == shape),
        )
        if signs.out_titles is not None:
            groups = {(False, usual): [], (True, usual): []} | groups
        columns = self._columns([section for section in self._real if self._shape(section) == usual], signs)
        # Once a table is passed over, only a title brings the reader back.
        interrupted = any(
            other.first < section.first for other in self._passed_over if self._start(other) for section in self._real
        )
        titled = len(groups) > 1 or (interrupted and all(title_of(self._study, section) for section in self._real[:1]))
        tables: Json = {}
        for (out, shape), sections in groups.items():
            table = self._table(sections or self._real, titled or "x" in columns["date"]) | (
                {"negate": True} if out else {}
            )
            name = "rows" if signs.out_titles is None else "money_out" if out else "money_in"
            if shape != usual:
                name = "_".join(words_of(title_of(self._study, sections[0]))[:2]) or "other_rows"
                table["columns"] = self._columns(sections, signs)
            elif signs.out_titles is not None:
                table["start"] = self._titles(sections) + self._expected_titles(name, card=signs.card)
            if sections and sections[0].blocks > 1:
                table["zones"] = zones_of(
                    sections[0].header, sections[0].blocks, self._study.lines[sections[0].first].line.page.width
                )
            tables[name if name not in tables else f"other_{name}"] = table
        if "money_out" in tables and "total" in tables["money_in"]:
            # Most kinds of section are money out. If a new one is not, the balances say so.
            tables["other_money_out"] = {key: value for key, value in tables["money_out"].items() if key != "start"}
        starts = [start for section in self._passed_over if (start := self._start(section))]
        if starts := starts or self._study.vocabulary.expected("look_alikes") * ("other_money_out" in tables):
            tables["look_alikes"] = {"start": _distinct(starts), "ignore": True}
        return {"columns": columns, "tables": tables}

    def _shape(self, section: Section) -> tuple[str, ...]:
        """Sections of one shape can share their columns."""
        return ("amount" if "amount" in section.roles else "sides", *(["blocks"] * (section.blocks - 1)))

    def _columns(self, sections: Sequence[Section], signs: Signs) -> Json:
        swap = dict(zip(SIDES, SIDES[::-1], strict=True)) if signs.swap_sides else {}
        columns = columns_of(
            [(section.header, [swap.get(role, role) for role in section.roles]) for section in sections], "statement"
        )
        rows = [row for section in sections for row in section.rows]
        if any("date" not in row.cells for row in rows):
            columns["date"]["inherit"] = True
        if "description" in columns and (wrap := self._wrap(rows)):
            columns["description"]["wrap"] = wrap
        flips = {"amount": signs.flip_rows, "balance": signs.flip_balances}
        for role, wanted in zip(SIDES, (-1, 1), strict=True):
            printed = sum(
                printed_sign(self._study, row.cells[swap.get(role, role)], signs.credits_negative)
                for row in rows
                if swap.get(role, role) in row.cells
            )
            flips[role] = (printed or 1) * wanted < 0
        for name, flip in flips.items():
            if name in columns and flip != (name == "debit" or (signs.card and name not in SIDES)):
                columns[name]["negate"] = flip
        return columns

    def _wrap(self, rows: Sequence[Row]) -> str | None:
        if any(row.late for row in rows):
            return "above"
        for row in rows:
            upper = self._study.neighbour(row.printed, -1, 0.5)
            lower = self._study.neighbour(row.printed, 1, 0.5)
            if upper and lower and not upper.amounts and not lower.amounts and not upper.dates:
                gaps = gap_between(upper.line, row.printed.line), gap_between(row.printed.line, lower.line)
                if max(gaps) < -0.2:  # Half a line apart: the cells are centred on their row.
                    return "around"
        return None

    def _table(self, sections: Sequence[Section], titled: bool) -> Json:
        table: dict[str, list[str | Json]] = {
            key: [] for key in ("start", "carried", "subtotal", "total", "end", "skip")
        }
        if titled:
            table["start"] += self._titles(sections) or [self._before(sections[0])]
        for section in sections:
            for figure in section.figures:
                for key in self._uses(section, figure):
                    table[key].append(
                        figure.label.label
                        if key == "carried" or figure.label.meaning.exact
                        else self._any_total(figure)
                    )
                table["skip"] += self._tail(figure)
            if (
                section.runs_on
                and section.after
                and not any(self._uses(section, figure)[-1] in ("end", "total") for figure in section.figures)
            ):
                table["end"] += filter(None, [self._privacy.quote(section.after.tokens[0].text)])
        totals = [
            figure for section in sections for figure in section.figures if "total" in self._uses(section, figure)
        ]
        if totals and any(section.meaning.has("in", "out", "payment") for section in sections):
            table["total"] = [*map(self._any_total, totals)]
        if table["carried"] or any("balance" in section.roles for section in sections):
            has_carried = any(
                figure.label.meaning.has("carried") and figure.position
                for section in sections
                for figure in section.figures
            )
            table["carried"] += (
                [] if has_carried or self._goes_over_pages() else self._study.vocabulary.expected("carried")
            )
        table["skip"] += self._study.vocabulary.expected("nothing")
        return {key: _distinct(labels) for key, labels in table.items() if labels}

    def _goes_over_pages(self) -> bool:
        return any(
            row.printed.line.page is not other.printed.line.page and row.printed.file == other.printed.file
            for row, other in zip(self._rows, self._rows[1:], strict=False)
        )

    def _uses(self, section: Section, figure: Figure) -> list[str]:
        """The keys under which a figure's label is listed."""
        meaning = figure.label.meaning
        last = figure is section.figures[-1] and figure.position == len(section.rows)
        side = period_side(meaning)
        if meaning.has("total", "subtotal") and not (side or meaning.has("balance", "carried")):
            if section.role(figure.label.value) not in (*MOVES, "balance") or meaning.has("due"):
                return ["end"]
            later = section.figures[section.figures.index(figure) + 1 :]
            goes_on = figure.position < len(section.rows) or any(section.holds(each) for each in later)
            return ["subtotal" if goes_on else "total"]
        closes = last and not meaning.has("carried") and (side or (not meaning.exact and section is self._real[-1]))
        misplaced = side == self._ends[not figure.position] and not meaning.has("carried")
        if misplaced or not section.holds(figure):
            return ["end"] if last else ["skip"]
        if closes and side and "date" not in figure.cells and not figure.needs_table:
            return ["end"]  # Its field reads it, and a dated row of the same name stays a row.
        return ["carried", "end"] if closes else ["carried"]

    def _any_total(self, figure: Figure) -> str | Json:
        """Total deposits stands for the total of any section."""
        first, *rest = closed(figure.label.label).split()
        if not rest or self._inherits or not self._study.meaning(first).has("total", "subtotal"):
            return figure.label.label
        return {"regex": rf"^{re.escape(first)}\b"} if any(row.late for row in self._rows) else f"{first}..."

    def _tail(self, figure: Figure) -> list[str]:
        """The second line of a label that wraps."""
        lower = self._study.neighbour(figure.label.printed, 1, 0.75)
        wraps = figure.label.meaning != self._study.meaning(closed(figure.label.label)) and figure.label.meaning.exact
        return [quotable(lower.tokens[0].text)] if lower and wraps and len(lower.tokens) == 1 and lower.texts else []

    def _titles(self, sections: Sequence[Section]) -> list[str]:
        titles = (self._privacy.quote(title_of(self._study, section), fixed=True) for section in sections)
        return list({title.casefold(): title for title in titles if title}.values())

    def _expected_titles(self, name: str, card: bool) -> list[str]:
        printed = [title_of(self._study, section).casefold() for section in self._real]
        return [
            title
            for title in self._study.vocabulary.expected(name)
            if not any(other.startswith(title.casefold()) for other in printed)
            and not (card and title == "Interest paid")
        ]

    def _before(self, section: Section) -> str | Json:
        """A table with no header starts after the last fixed words above its first row."""
        for printed in reversed(self._study.lines[: section.first]):
            if not printed.amounts and (label := self._privacy.quote(printed.tokens[0].text)):
                return label
        return {"regex": "^"}

    def _start(self, section: Section) -> str | None:
        if title := self._privacy.quote(title_of(self._study, section), fixed=True):
            clash = title.casefold() in (title_of(self._study, other).casefold() for other in self._real)
            whole = section.title is not None and closed(title) == section.title.text.strip(" :")
            return None if clash else closed(title) + "..." * (not whole)
        return None


def _distinct(labels: Sequence[str | Json]) -> list[str | Json]:
    return list({str(label).casefold(): label for label in reversed(labels)}.values())[::-1]
