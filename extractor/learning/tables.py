"""A statement template's `columns` and `tables`, from its sections."""

from collections.abc import Sequence

from ..layout.lines import gap_between
from ..template.build import Json
from ..vocabulary.meanings import words_of
from .columns import columns_of, zones_of
from .labels import closed, distinct
from .privacy import Privacy
from .roles import SIDES
from .sections import Row, Section
from .signs import Signs, printed_sign, title_of
from .study import Study
from .table_lines import TableLines


class Tables:
    def __init__(
        self, study: Study, privacy: Privacy, real: Sequence[Section], others: Sequence[Section], newest_first: bool
    ) -> None:
        self._study, self._privacy, self._real = study, privacy, real
        self._look_alikes = [section for section in others if section.dated_lines and self._start(section)]
        self._lines = TableLines(
            study, privacy, real, [section for section in others if section not in self._look_alikes], newest_first
        )

    def keys(self, signs: Signs) -> Json:
        """Sections share a table unless their signs or their columns differ."""
        usual = self._shape(max(self._real, key=lambda section: (section.header.blocks == 1, len(section.rows))))
        by_side = signs.out_titles is not None
        groups: dict[tuple[bool, tuple[str, ...]], list[Section]] = (
            {(False, usual): [], (True, usual): []} if by_side else {}
        )
        for section in self._real:
            out = title_of(self._study, section) in (signs.out_titles or ())
            groups.setdefault((out, self._shape(section)), []).append(section)
        columns = self._columns([section for section in self._real if self._shape(section) == usual], signs)
        tables: Json = {}
        for (out, shape), sections in groups.items():
            name = "rows" if not by_side else "money_out" if out else "money_in"
            starts = self._starts(sections, needed=len(groups) > 1 or "x" in columns["date"])
            if by_side and shape == usual:
                starts += self._expected_titles(name, signs.card)
            table: Json = {
                "start": starts,
                **self._lines.of(sections or self._real, titled=len(groups) > 1),
                "negate": out,
            }
            if shape != usual:
                name = "_".join(words_of(title_of(self._study, sections[0]))[:2]) or "rows"
                table |= {"zones": self._zones(sections[0]), "columns": self._columns(sections, signs)}
            elif sections:
                table["zones"] = self._zones(sections[0])
            tables[f"other_{name}" if name in tables else name] = {key: value for key, value in table.items() if value}
        if (
            by_side
            and "x" not in columns["date"]
            and ("total" in tables["money_in"] or any(section.is_inner for section in self._real))
        ):
            # Most kinds of section are money out. If a new one is not, the balances say so.
            tables["other_money_out"] = {key: value for key, value in tables["money_out"].items() if key != "start"}
        passed_over = [start for section in self._look_alikes if (start := self._start(section))]
        if passed_over := passed_over or self._study.vocabulary.expected("look_alikes") * ("other_money_out" in tables):
            tables["look_alikes"] = {"start": distinct(passed_over), "ignore": True}
        return {"columns": columns, "tables": tables}

    def _starts(self, sections: Sequence[Section], needed: bool) -> list[str]:
        """Once a table is passed over, only a title brings the reader back."""
        interrupted = any(other.first < self._real[-1].first for other in self._look_alikes)
        if not needed:
            return self._titles(sections) if interrupted and self._real[0].title else []
        headless = [section for section in sections if not section.header.texts[0] and not self._titles([section])]
        return self._titles(sections) + [label for section in headless for label in self._before(section)]

    def _zones(self, section: Section) -> list[list[float]]:
        width = self._study.lines[section.first].line.page.width
        return zones_of(section.header, width) if section.header.blocks > 1 else []

    def _shape(self, section: Section) -> tuple[str, ...]:
        """Sections of one shape can share their columns."""
        return ("amount" if "amount" in section.roles else "sides", *(["blocks"] * (section.header.blocks - 1)))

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

    def _before(self, section: Section) -> list[str]:
        """A table with no header and no title starts after the last fixed words above its first row."""
        above = [printed for printed in self._study.lines[: section.first] if not printed.amounts]
        return [label for printed in above if (label := self._privacy.quote(printed.tokens[0].text))][-1:]

    def _start(self, section: Section) -> str | None:
        if title := self._privacy.quote(title_of(self._study, section), fixed=True):
            clash = title.casefold() in (title_of(self._study, other).casefold() for other in self._real)
            whole = section.title is not None and closed(title) == section.title.text.strip(" :")
            return None if clash else closed(title) + "..." * (not whole)
        return None
