"""An expense claim in Word: paragraphs, then a table whose total row has a merged cell."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from io import BytesIO

from docx import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Inches
from docx.table import Table

from ..drawing.expected import record, to_csv
from ..drawing.figures import english, total
from ..drawing.output import Files, repack

HEADINGS = {"Date": 1.0, "Description": 3.0, "Category": 1.1, "Amount": 0.9}  # with widths in inches
EXPENSES = (
    (date(2025, 3, 3), "Train to growers' conference, return", "Travel", Decimal("148.60")),
    (date(2025, 3, 3), "Hôtel du Verger, two nights", "Lodging", Decimal("312.00")),
    (date(2025, 3, 4), "Dinner with Pell & Daughters; four guests", "Meals", Decimal("126.45")),
    (date(2025, 3, 10), 'Pruning saws, 13"', "Tools", Decimal("87.90")),
    (date(2025, 3, 12), "Bare-root pear trees\nfor the east slope", "Stock", Decimal("1240.00")),
    (date(2025, 3, 17), "Parking", "", Decimal("6.50")),
    (date(2025, 3, 19), "Pruning saw returned", "Tools", Decimal("-29.30")),
    (date(2025, 3, 24), "=SUM(A1) bookkeeping course", "Training", Decimal("95.00")),
    (date(2025, 3, 28), "Soil tests, six plots", "Services", Decimal("204.00")),
)


def _add_row(table: Table, texts: Sequence[str], bold: bool = False) -> None:
    cells = table.add_row().cells
    for cell, text in zip(cells, texts, strict=True):
        cell.paragraphs[0].add_run(text).bold = bold
    cells[-1].paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.RIGHT


def _claim() -> bytes:
    document = Document()
    document.core_properties.author = "Windfall Orchard Cooperative"
    document.add_heading("Windfall Orchard Cooperative", 1)
    document.add_heading("Expense Claim", 2)
    for line in ("Claimant: Renée Ashgrove", "Claim number: EX-2025-031", "Period: 03/01/2025 to 03/31/2025"):
        document.add_paragraph(line)
    table = document.add_table(0, len(HEADINGS), "Table Grid")
    for column, width in zip(table.columns, HEADINGS.values(), strict=True):
        column.width = Inches(width)
    _add_row(table, list(HEADINGS), bold=True)
    for day, description, category, amount in EXPENSES:
        _add_row(table, (f"{day:%m/%d/%Y}", description, category, english(amount)))
    _add_row(table, ("Total claimed", "", "", english(total(expense[-1] for expense in EXPENSES))), bold=True)
    label = table.rows[-1].cells[0].merge(table.rows[-1].cells[2])
    label.text = ""  # merging keeps a paragraph from each cell
    label.paragraphs[0].add_run("Total claimed").bold = True
    document.add_paragraph()
    document.add_paragraph("Amounts are in US dollars. This cooperative and claim are fictional.")
    output = BytesIO()
    document.save(output)
    return repack(output.getvalue())


def files() -> Files:
    rows = [
        record(date=day, description=description.replace("\n", " "), category=category, amount=amount)
        for day, description, category, amount in EXPENSES
    ]
    yield "2025-03.docx", _claim()
    yield "2025-03.csv", to_csv(list(rows[0]), rows)
