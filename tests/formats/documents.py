"""Small statements to export."""

from dataclasses import replace

from proofsum.formats.registry import books_of, prepare, render, render_parts, resolve_settings
from proofsum.formats.settings import Settings
from tests.statements import changed, statement

ROWS = """
03/02     Rent                         -40.00        60.00
03/05     Books                        -12.50        47.50
03/09     Salary                        50.00        97.50"""
IN_POUNDS = changed(currency="GBP")


def march(rows=ROWS, closing="97.50", template=IN_POUNDS, **figures):
    return statement(closing, rows, template=template, **figures)


def april(opening="97.50", closing="90.00", period="2025-04-01 to 2025-04-30", day="04/03"):
    return march(f"\n{day}     Fare                          -7.50", closing, opening=opening, period=period)


def with_fields(document, **fields):
    """None removes a field."""
    return replace(document, fields={k: v for k, v in {**document.fields, **fields}.items() if v is not None})


def described(document, text):
    """With this as its first row's description, which no font could draw."""
    first, *others = document.rows
    return replace(document, rows=[replace(first, values={**first.values, "description": text}), *others])


def parts(format, *documents):
    settings = Settings(format=format)
    return dict(render_parts(prepare(books_of(documents, settings), settings), settings))


def exported(format, *documents, **flags):
    settings = resolve_settings(Settings(format=format, **flags), None)
    books = books_of(documents, settings)
    return b"".join(render(books, prepare(books, settings), settings))
