"""The same rows whatever the paths, the locale and the threads."""

import csv
import io
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pikepdf
import pytest

import proofsum
from proofsum.templating.files import SHIPPED
from tests.paper import SAMPLES, expected_rows

GERMAN = SAMPLES / "rheintal-giro/2025-01.pdf"
LOCALES = {
    "UTF-8": {"PYTHONUTF8": "1"},
    "ASCII": {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
    "Windows console": {"PYTHONUTF8": "1", "PYTHONIOENCODING": "cp1252"},
}
every_locale = pytest.mark.parametrize("locale", LOCALES.values(), ids=LOCALES)


def descriptions(rows):
    return [row["description"] for row in rows]


@every_locale
@pytest.mark.parametrize("files", [1, 2])
def test_spaces_and_accents_in_every_path(cli, tmp_path, locale, files):
    folder = tmp_path / "Mes relevés 銀行"
    folder.mkdir()
    shutil.copy(SHIPPED / "rheintal-giro.json", folder / "modèle à moi.json")
    samples = sorted(GERMAN.parent.glob("2025-0?.pdf"))[:files]
    for sample in samples:
        shutil.copy(sample, folder / f"März {sample.name}")
    arguments = "extract", folder, "-t", "modèle à moi", "--templates", folder
    done = cli(*arguments, "-o", folder / "é è.csv", env=os.environ | locale, errors="replace")
    assert done.returncode == 0, done.stderr
    rows = list(csv.DictReader(io.StringIO((folder / "é è.csv").read_text(encoding="utf-8"))))
    assert descriptions(rows) == [text for sample in samples for text in descriptions(expected_rows(sample))]
    if "LC_ALL" not in locale:
        assert (rows[0]["file"], rows[0]["template"]) == (str(folder / "März 2025-01.pdf"), "modèle à moi@1")


@every_locale
def test_standard_output_is_utf8_and_the_password_may_have_accents(cli, tmp_path, locale):
    with pikepdf.open(GERMAN) as pdf:
        pdf.save(tmp_path / "locked.pdf", encryption=pikepdf.Encryption(user="Käse", owner="other"))
    done = cli("extract", "locked.pdf", env=os.environ | locale | {"PROOFSUM_PASSWORD": "Käse"}, errors="replace")
    expected = descriptions(expected_rows(GERMAN))
    assert not "".join(expected).isascii()
    assert descriptions(csv.DictReader(io.StringIO(done.stdout))) == expected, done.stderr


def test_threads_may_extract_at_once():
    samples = sorted(SAMPLES.glob("[mprt]*-*/2025-01.pdf")) * 6
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(proofsum.extract, samples))
    assert [len(documents[0].rows) for documents in results] == [len(expected_rows(sample)) for sample in samples]


def test_a_pdf_under_another_kind_of_protection_is_not_called_damaged():
    out = io.BytesIO()
    with pikepdf.open(GERMAN) as pdf:
        pdf.save(out, encryption=pikepdf.Encryption(user="a", owner="b"))
    with pytest.raises(proofsum.InputError, match="certificate"):
        proofsum.extract(out.getvalue().replace(b"/Filter /Standard", b"/Filter /Adobe.PS"))
