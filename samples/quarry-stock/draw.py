"""A stock count in Excel: title rows, merged headings, real numbers and dates, and formulas with saved values."""

import re
from datetime import date, datetime
from decimal import Decimal
from io import BytesIO
from zipfile import ZipFile

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.writer.excel import ExcelWriter

from ..drawing.expected import record, to_csv
from ..drawing.figures import cents, total
from ..drawing.output import Files, repack

STOCK = (
    ("AG-010", "Crushed limestone 10 mm", date(2025, 3, 27), 1840, Decimal("18.40")),
    ("AG-020", "Crushed limestone 20 mm", date(2025, 3, 27), 2315, Decimal("17.15")),
    ("AG-040", "Sub-base; Type 1", date(2025, 3, 27), 5120, Decimal("12.85")),
    ("SD-001", "Sharp sand, washed", date(2025, 3, 28), 960, Decimal("21.30")),
    ("SD-002", "Sand & gravel ballast", date(2025, 3, 28), 1475, Decimal("19.99")),
    ("ST-100", 'Walling stone, 4" bed', date(2025, 3, 31), 212, Decimal("146.50")),
    ("ST-210", "Rockery stone, café brown", None, 87, Decimal("98.10")),
    ("ST-300", "Armour stone", date(2025, 3, 31), 640, Decimal("44.05")),
    ("LM-005", "Agricultural lime", date(2025, 3, 31), 733, Decimal("26.70")),
)
FIRST_ROW = 6
# The width and number format of each column.
COLUMNS = {
    "A": (10, "General"),
    "B": (32, "General"),
    "C": (13, "dd/mm/yyyy"),
    "D": (11, "#,##0"),
    "E": (12, "#,##0.00"),
    "F": (14, "#,##0.00"),
}


def _fill(sheet: Worksheet) -> dict[str, Decimal | int]:
    """Write the cells, and give the value of each formula."""
    sheet.append(["Greyscar Quarry Ltd"])
    sheet.append(["Stock valuation at 31 March 2025, in GBP (fictional)"])
    sheet.append([])
    sheet.append(["Code", "Product", "Counted", "Stock on hand"])
    sheet.append([None, None, None, "Tonnes", "Unit cost", "Value"])
    values: dict[str, Decimal | int] = {}
    for row, line in enumerate(STOCK, FIRST_ROW):
        sheet.append([*line, f"=D{row}*E{row}"])
        values[f"D{row}*E{row}"] = line[3] * line[4]
    last = sheet.max_row
    sums = {
        f"SUM(D{FIRST_ROW}:D{last})": sum(line[3] for line in STOCK),
        f"SUM(F{FIRST_ROW}:F{last})": total(line[3] * line[4] for line in STOCK),
    }
    tonnes, value = sums
    sheet.append(["Total", None, None, f"={tonnes}", None, f"={value}"])
    return values | sums


def _style(sheet: Worksheet) -> None:
    sheet["A1"].font = Font(name="Calibri", bold=True, size=14)
    for cell in (*sheet[4], *sheet[5], *sheet[sheet.max_row]):
        cell.font = Font(name="Calibri", bold=True, size=11)
        cell.fill = PatternFill("solid", fgColor="DDDDDD")
    for cell in (*sheet[4], *sheet[5]):
        cell.alignment = Alignment(horizontal="center", vertical="center")
    for letter, (width, number_format) in COLUMNS.items():
        sheet.column_dimensions[letter].width = width
        for cell in sheet[letter][FIRST_ROW - 1 :]:
            cell.number_format = number_format
    for cells in ("A1:F1", "A2:F2", "A4:A5", "B4:B5", "C4:C5", "D4:F4"):
        sheet.merge_cells(cells)


def _workbook() -> bytes:
    book = Workbook()
    book.properties.creator = "Greyscar Quarry Ltd"
    book.properties.created = book.properties.modified = datetime.fromisoformat("2025-03-31T17:00")
    sheet = book.active
    sheet.title = "Stock"
    values = _fill(sheet)
    _style(sheet)
    output = BytesIO()
    ExcelWriter(book, ZipFile(output, "w")).save()  # Workbook.save would stamp the present time

    # openpyxl writes a formula or a value, never both as Excel does.
    def with_value(formula: re.Match[bytes]) -> bytes:
        return b"<f>%s</f><v>%s</v>" % (formula[1], str(values[formula[1].decode()]).encode())

    return repack(output.getvalue(), lambda part: re.sub(rb"<f>([^<]*)</f><v(?: ?/>|></v>)", with_value, part))


def files() -> Files:
    rows = [
        record(code=code, product=product, counted=counted, tonnes=tonnes, unit_cost=cost, value=cents(tonnes * cost))
        for code, product, counted, tonnes, cost in STOCK
    ]
    yield "2025-03.xlsx", _workbook()
    yield "2025-03.csv", to_csv(list(rows[0]), rows)
