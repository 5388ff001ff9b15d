"""The labels of a statement table's lines that are no rows: carried figures, totals, its end, and lines to skip."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..layout.header import LINE_GAP
from .labels import Wording, closed, distinct, period_side, quotable
from .privacy import Privacy
from .roles import MOVES
from .sections import Figure, Section
from .study import Study

KEYS = ("carried", "subtotal", "total", "end", "skip")


class TableLines:
    def __init__(
        self, study: Study, privacy: Privacy, real: Sequence[Section], others: Sequence[Section], newest_first: bool
    ) -> None:
        self._study, self._privacy, self._real, self._others = study, privacy, real, others
        self._bottom, self._top = ("start", "end") if newest_first else ("end", "start")
        self._rows = [row for section in real for row in section.rows]

    def of(self, sections: Sequence[Section], titled: bool) -> dict[str, list[Wording]]:
        """`titled` says that the sections' titles start tables. Otherwise they are lines within one."""
        found = [pair for section in sections for pair in self._labels(section, titled)]
        found += [("carried", label) for label in self._expected_carried(sections)]
        found += [("skip", label) for label in self._study.vocabulary.expected("nothing")]
        return {key: labels for key in KEYS if (labels := distinct([label for use, label in found if use == key]))}

    def _labels(self, section: Section, titled: bool) -> Iterator[tuple[str, Wording]]:
        shares_on = not titled and any(
            other.header is section.header and other.first > section.first for other in self._real
        )
        if section.is_inner and not titled and section.title:
            yield from (("skip", label) for label in [self._privacy.quote(section.title.text, fixed=True)] if label)
        ended = shares_on
        for figure in section.figures:
            for use in self._uses(section, figure, titled, shares_on):
                ended |= use in ("end", "total")
                generic = use == "total" and (
                    section.meaning.has("in", "out", "payment") or not figure.label.meaning.exact
                )
                yield use, self._any_total(figure) if generic else figure.label.label
            yield from (("skip", label) for label in self._second_line(figure))
        if not ended:
            yield from (("end", label) for label in self._end(section)[:1])

    def _uses(self, section: Section, figure: Figure, titled: bool, shares_on: bool) -> list[str]:
        meaning, side = figure.label.meaning, period_side(figure.label.meaning)
        if meaning.has("total", "subtotal") and not (side or meaning.has("balance", "carried")):
            return [self._use_of_total(section, figure, titled, shares_on)]
        last = figure is section.figures[-1] and figure.position == len(section.rows) and not shares_on
        if meaning.has("carried"):
            return ["carried" if section.holds(figure) else "skip"]
        if not section.holds(figure) or side == (self._top if figure.position else self._bottom):
            return ["end" if last and figure.position else "skip"]
        if not last or not (side or (not meaning.exact and section is self._real[-1])):
            return ["carried"]
        # Where its field can read it, a dated row of the same name stays a row.
        return ["end"] if side and "date" not in figure.cells and not figure.needs_table else ["carried", "end"]

    def _use_of_total(self, section: Section, figure: Figure, titled: bool, shares_on: bool) -> str:
        meaning, role = figure.label.meaning, section.role(figure.label.value)
        one_side = role == "amount" and meaning.has("in", "out") and not section.meaning.has("in", "out", "payment")
        if role not in (*MOVES, "balance") or meaning.has("due") or one_side:
            return "end"
        if "date" in figure.cells:  # With a date it would pass for a row. If it is wrong, it may stay one and fail.
            return "skip" if _sums(section, figure) else "total"
        partners = [other for other in self._real if other.header is section.header and other.first < section.first]
        if not titled and any(other.rows and not other.figures for other in partners) and _sums(section, figure):
            return "skip"  # A subtotal would count the sections before, which print none.
        later = section.figures[section.figures.index(figure) + 1 :]
        goes_on = shares_on or figure.position < len(section.rows) or any(map(section.holds, later))
        return "subtotal" if goes_on or (partners and not titled and any(other.rows for other in partners)) else "total"

    def _end(self, section: Section) -> list[str]:
        """The first words after the table, if figures that would be taken for its rows follow them."""
        following = min(
            (other for other in self._others if other.first > section.first),
            key=lambda other: other.first,
            default=None,
        )
        if any(section.first < other.first < (following or section).first for other in self._real):
            following = None
        lines = [section.after] if section.after and (section.runs_on or (following and following.has_amounts)) else []
        if following and following.has_amounts and not following.is_inner:
            lines.append(self._study.lines[following.first])
        page = section.rows[-1].printed.line.page if section.rows else None
        texts = [
            token.text for printed in lines if section.runs_on or printed.line.page is page for token in printed.texts
        ]
        opening = [text for text in texts if period_side(self._study.meaning(text))]
        return [label for text in texts if text not in opening and (label := self._privacy.quote(text))]

    def _expected_carried(self, sections: Sequence[Section]) -> list[str]:
        """A table that fits one page cannot show how it is carried to the next."""
        figures = [figure for section in sections for figure in section.figures if section.holds(figure)]
        has_balances = any("balance" in section.roles for section in sections) or any(
            figure.label.meaning.has("balance", "carried") for figure in figures
        )
        lines = pairwise(row.printed for row in self._rows)
        goes_over = any(one.file == other.file and one.line.page is not other.line.page for one, other in lines)
        return self._study.vocabulary.expected("carried") if has_balances and not goes_over else []

    def _any_total(self, figure: Figure) -> Wording:
        """Total deposits stands for the total of any section, as long as dates tell it from a shop called TOTAL."""
        first, *rest = closed(figure.label.label).split()
        if (
            not rest
            or any("date" not in row.cells for row in self._rows)
            or not self._study.meaning(first).has("total", "subtotal")
        ):
            return figure.label.label
        return {"regex": rf"^{re.escape(first)}\b"} if any(row.late for row in self._rows) else f"{first}..."

    def _second_line(self, figure: Figure) -> list[str]:
        """Of a label that wraps."""
        lower = self._study.neighbour(figure.label.printed, 1, LINE_GAP)
        wraps = figure.label.meaning.exact and figure.label.meaning != self._study.meaning(closed(figure.label.label))
        return [quotable(lower.texts[0].text)] if wraps and lower and len(lower.tokens) == 1 and lower.texts else []


def _sums(section: Section, figure: Figure) -> bool:
    """Is the figure the sum of its section's rows, in each of its columns?"""
    for role in set(figure.cells) & set(MOVES):
        amounts = [row.cells[role] for row in section.rows if role in row.cells]
        if (
            abs(sum(token.size * (1 if token.form == amounts[0].form else -1) for token in amounts))
            != figure.cells[role].size
        ):
            return False
    return True
