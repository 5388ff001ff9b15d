"""A copy gets the original's verdict, and has none of its private words or amounts."""

import importlib
import io
import re
from dataclasses import replace

import pikepdf
import pypdfium2
import pytest

import proofsum
from proofsum import Check
from proofsum.anonymising.samples import anonymise
from proofsum.pipeline import Options
from proofsum.reading.source import Source
from proofsum.templating.library import Library
from samples.drawing import SERIES
from tests.paper import SAMPLES, expected_rows, paper

SUFFIXES = (".pdf", ".docx", ".xlsx")
FIRSTS = [
    min(each for each in folder.iterdir() if each.suffix in SUFFIXES)
    for folder in sorted((*SAMPLES.glob("*-*"), SAMPLES / "scanned"))
]
LETTER = """Ottoline Vasquez-Brandt
7 Quillon Mews
Account number 48812093     Date 14 March 2025
Owing to Hartigan Plumbing   1,482.19"""


def copy_of(data, name="a.pdf"):
    return anonymise(Source(name, data), Options(), Library())


def text_of(pdf):
    return " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf))


def everything_in(pdf):
    """Return the text, and the file's bytes with every stream unpacked."""
    with pikepdf.open(io.BytesIO(pdf)) as opened:
        opened.save(unpacked := io.BytesIO(), qdf=True, object_stream_mode=pikepdf.ObjectStreamMode.disable)
    return text_of(pdf), unpacked.getvalue().decode("latin-1")


def verdicts(data):
    documents = proofsum.extract(data, allow_unreconciled=True)
    return [(each.status, each.template, len(each.rows)) for each in documents]


def private_words(series):
    """Return the words of the holder, the account and the payees, as the sample's generator has them."""
    drawn = importlib.import_module(f"samples.{series}.draw")
    texts = [str(getattr(drawn, name, "")) for name in ("HOLDER", "CUSTOMER", "ACCOUNT", "IBAN")]
    capitals = " ".join(word for each in getattr(drawn, "PAYEES", ()) for word in re.findall(r"[A-Z]{8,}", str(each)))
    return set(re.findall(r"\b(?!X+\b)\w{7,}", " ".join([*texts, capitals])))


@pytest.mark.parametrize(
    "path", [each for each in FIRSTS if "hybrid" not in each.parent.name], ids=lambda path: path.parent.name
)
def test_a_copy_gets_the_same_verdict_from_the_same_template(path):
    sample = copy_of(path.read_bytes(), path.name)
    assert sample.has_same_verdict
    assert verdicts(sample.pdf) == [(each.status, each.template, len(each.rows)) for each in sample.original]
    assert [each.status for each in sample.original] == [each[0] for each in verdicts(path)]


@pytest.mark.parametrize("series", [name for name, each in SERIES.items() if each.kind == "statement"])
def test_a_copy_has_no_private_word_or_amount(series):
    path = SAMPLES / series / "2025-01.pdf"
    text, content = everything_in(copy_of(path.read_bytes()).pdf)
    private = {word for word in private_words(series) if word in text_of(path)}
    assert private
    # The bank's own name and town are kept where the template quotes them.
    quoted = (SAMPLES.parent / "templates" / f"{series}.json").read_text(encoding="utf-8").casefold()
    assert [word for word in private if word in text + content and word.casefold() not in quoted] == []
    figures = {re.sub(r"\D", "", each) for each in re.findall(r"\d[\d.,]*[.,]\d\d(?![\d.,]| ?%)", text)}
    amounts = {re.sub(r"\D", "", row[name]) for row in expected_rows(path) for name in ("amount", "balance")}
    assert len(figures) > 20
    assert figures & amounts <= {"000"}


def test_a_copy_fails_in_the_same_row():
    path = SAMPLES / "does-not-add-up/2025-04.pdf"
    original, copy = (
        proofsum.extract(each, allow_unreconciled=True)[0] for each in (path, copy_of(path.read_bytes()).pdf)
    )
    faults = [[(each.name, each.row) for each in document.findings if each.fails] for document in (original, copy)]
    assert faults[0] == faults[1] != []


def test_in_a_file_that_nothing_reads_only_labels_and_dates_are_kept():
    sample = copy_of(paper(LETTER))
    assert set(text_of(sample.pdf).split()) & set(LETTER.split()) <= {
        "Account",
        "number",
        "Date",
        "14",
        "March",
        "2025",
        "to",
    }
    assert {"Account", "number"} <= set(sample.kept_words)


def test_a_birthday_and_a_sort_code_are_not_kept_as_dates():
    text = text_of(copy_of(paper(f"{LETTER}\nBorn 29 February 1984\nChild born 09/11/2024\nSort code 20-03-25")).pdf)
    assert [each in text for each in ("14 March 2025", "1984", "09/11", "20-03")] == [True, False, False, False]


def test_a_label_keeps_its_word_of_one_letter_and_a_name_loses_its_initial():
    page = "Facture\nDésignation   Quantité   Montant\nChaise   2   120,00\nNET A PAYER   120,00\nZ TOTAL"
    text = text_of(copy_of(paper(page)).pdf)
    assert ("NET A PAYER" in text, "Z TOTAL" in text) == (True, False)


def test_the_checks_that_a_copy_lacks_are_named():
    sample = copy_of((SAMPLES / "thornfield-current/2025-01.pdf").read_bytes())
    assert not sample.lost_checks
    (copy,) = sample.copy
    findings = [each for each in copy.findings if each.check != Check.CLOSING_BALANCE]
    assert sample._replace(copy=[replace(copy, findings=findings)]).lost_checks == ["closing balance"]


def test_nothing_hidden_comes_along():
    with pikepdf.open(SAMPLES / "tidewater-hybrid/2025-01.pdf") as pdf:
        pdf.docinfo["/Author"] = "Ottoline"
        pdf.save(marked := io.BytesIO())
    sample = copy_of(marked.getvalue())
    assert sample.had_xml
    assert sample.has_same_verdict
    assert not re.search(
        "Ottoline|/Info|/Metadata|/EmbeddedFile|/Image|/FontFile|/Annots", everything_in(sample.pdf)[1]
    )


def test_the_command_lists_what_it_kept_and_replaces_no_pdf(cli, tmp_path):
    arguments = "anonymise", SAMPLES / "thornfield-current/2025-01.pdf", "-o", "sample.pdf"
    done = cli(*arguments)
    assert (done.returncode, "Opening" in done.stderr, "It gets the same verdict" in done.stderr) == (0, True, True)
    written = (tmp_path / "sample.pdf").read_bytes()
    assert cli("check", "sample.pdf").returncode == 0
    assert cli("anonymise", SAMPLES / "meridian-card/2025-01.pdf", "-o", "sample.pdf").returncode == 2
    assert (tmp_path / "sample.pdf").read_bytes() == written
