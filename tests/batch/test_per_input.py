"""-o DIR/: an output for each input, and a second run that does only what has changed."""

import json

import pypdfium2

from tests.batch.month_end import (
    CARD,
    FEBRUARY,
    JANUARY,
    PLAIN_TEMPLATE,
    amounts,
    expected_amounts,
    lay_out,
    plain,
    tree,
)
from tests.paper import SAMPLES, paper
from tests.statements import HEADER, changed, summary


def inodes(folder):
    """A file that is written again gets a new one."""
    return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in folder.glob("*.csv")}


def test_files_of_one_name_never_collide_in_one_run_or_two(cli, tmp_path):
    lay_out(tmp_path, {"in/a/m.pdf": JANUARY, "in/a/m.PDF": FEBRUARY, "in/b/m.pdf": CARD})
    assert cli("extract", "in", "-o", "out/").returncode == 0
    assert {name: amounts(data) for name, data in tree(tmp_path / "out").items()} == {
        "a/m.csv": expected_amounts(FEBRUARY),
        "a/m.pdf.csv": expected_amounts(JANUARY),
        "b/m.csv": expected_amounts(CARD),
    }
    for name in ("in/a/m.pdf", "in/b/m.pdf"):
        cli("extract", name, "-o", "flat/")
    assert sorted(map(amounts, tree(tmp_path / "flat").values())) == sorted(map(expected_amounts, (JANUARY, CARD)))


def test_a_second_run_redoes_only_what_has_changed(cli, tmp_path):
    files = {"in/same.pdf": JANUARY, "in/input.pdf": CARD, "in/output.pdf": FEBRUARY, "in/template.pdf": plain()}
    lay_out(tmp_path, files | {"t/plain.json": PLAIN_TEMPLATE})
    command, out = ["extract", "in", "--templates", "t", "-o", "out/", "--report", "audit.json"], tmp_path / "out"
    cli(*command)
    before, report = inodes(out), (tmp_path / "audit.json").read_bytes()
    assert "4 files unchanged" in cli(*command).stderr
    assert (inodes(out), (tmp_path / "audit.json").read_bytes()) == (before, report)

    newer = json.dumps(json.loads(PLAIN_TEMPLATE) | {"version": 2}).encode()
    lay_out(tmp_path, {"in/input.pdf": CARD.with_stem("2025-02"), "t/plain.json": newer})
    (out / "output.csv").unlink()
    assert "1 file unchanged" in cli(*command).stderr
    assert [name for name, inode in inodes(out).items() if inode == before[name]] == ["same.csv"]
    assert amounts(tree(out)["output.csv"]) == expected_amounts(FEBRUARY)
    assert "unchanged" not in cli(*command, "--delimiter", ";").stderr


def test_a_damaged_manifest_costs_only_a_second_reading(cli, tmp_path):
    cli("extract", JANUARY, "-o", "out/")
    (entry,) = (tmp_path / "out/.proofsum").glob("*.json")
    assert "1 file unchanged" in cli("extract", JANUARY, "-o", "out").stderr
    entry.write_text(json.dumps(json.loads(entry.read_bytes()) | {"audits": [{}]}))
    done = cli("extract", JANUARY, "-o", "out")
    assert (done.returncode, "unchanged" in done.stderr) == (0, False)


def test_a_copy_is_written_once_even_if_the_original_comes_later(cli, tmp_path):
    lay_out(tmp_path, {"in/b.pdf": JANUARY})
    cli("extract", "in", "-o", "out/")
    lay_out(tmp_path, {"in/a.pdf": JANUARY})
    cli("extract", "in", "-o", "out/")
    assert list(tree(tmp_path / "out")) == ["a.csv"]
    (tmp_path / "in/a.pdf").unlink()
    done = cli("extract", "in", "-o", "out/")
    assert amounts(tree(tmp_path / "out")["b.csv"]) == expected_amounts(JANUARY)
    assert "a.csv is from an earlier run, and was left alone: it has the rows of in/b.pdf" in done.stderr


def test_a_scan_gives_way_to_the_download_of_the_same_statement(cli, tmp_path):
    download = paper(f"Account  41002267\n{summary('95.00')}{HEADER}\n03/04     {'Books':29}-5.00")
    template = {"format": 1} | changed(fields={"account": {"right_of": "Account"}})
    lay_out(tmp_path, {"in/download.pdf": download, "plain.json": json.dumps(template).encode()})
    picture = pypdfium2.PdfDocument(download)[0].render(300 / 72, grayscale=True).to_pil()
    picture.save(tmp_path / "in/a scan.png", dpi=(300, 300))
    done = cli("extract", "in", "-t", "plain.json", "-o", "out/")
    assert (done.returncode, "reconciled, copy of in/download.pdf" in done.stderr) == (0, True), done.stderr
    assert {name: amounts(data) for name, data in tree(tmp_path / "out").items()} == {"download.csv": ["-5.00"]}


def test_an_output_folder_among_the_inputs_is_not_read_and_no_input_is_replaced(cli, tmp_path):
    sheet = SAMPLES / "quarry-stock/2025-03.xlsx"
    lay_out(tmp_path, {"in/a.pdf": JANUARY, "in/stock.xlsx": sheet})
    for _ in range(2):
        assert "2 documents: 2 reconciled" in cli("extract", "in", "-o", "in/out/", "-f", "xlsx").stderr
    assert cli("extract", "in", "-o", "in/", "-f", "xlsx").returncode == 2
    assert (tmp_path / "in/stock.xlsx").read_bytes() == sheet.read_bytes()


def test_an_input_without_a_chosen_column_does_not_stop_the_others(cli, tmp_path):
    lay_out(tmp_path, {"in/a.pdf": JANUARY, "in/b.pdf": SAMPLES / "harbor-schedule/2025-03.pdf"})
    done = cli("extract", "in", "-o", "out/", "--columns", "location")
    assert (done.returncode, list(tree(tmp_path / "out"))) == (1, ["b.csv"])
    assert "there is no column 'location'" in done.stderr
