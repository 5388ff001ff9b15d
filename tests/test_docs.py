"""The manual's examples are run as they are written."""

import doctest
import inspect
import json
import re
import shlex
import shutil

import pytest
import typer

import proofsum
from proofsum.cli.main import program
from tests.paper import SAMPLES, expected_rows

DOCS = SAMPLES.parent / "docs"


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (DOCS / page).read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def shows(shown, done):
    """A line of three dots stands for any lines."""
    pattern = "(?s:.*)".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", shown)))
    return re.fullmatch(pattern, done.stdout + done.stderr)


def test_the_tutorial_prints_what_it_shows_and_ends_with_the_expected_rows(cli, tmp_path):
    for series in ("thornfield-current", "does-not-add-up"):
        shutil.copytree(SAMPLES / series, tmp_path / "samples" / series)
    template = {}
    for language, text in blocks("tutorial.md"):
        if language == "json":
            template = json.loads(text) if text.startswith("{") else template | json.loads(f"{{{text}}}")
            (tmp_path / "my-bank.json").write_text(json.dumps(template))
        else:
            command, _, shown = text.partition("\n")
            done = cli(*shlex.split(command.removeprefix("$ proofsum ")))
            assert shows(shown, done), f"{command}\n{done.stdout}{done.stderr}"
    for month in sorted((SAMPLES / "thornfield-current").glob("*.pdf")):
        (document,) = proofsum.extract(month, tmp_path / "my-bank.json")
        expected = [(row["date"], row["description"], row["amount"]) for row in expected_rows(month)]
        assert [(str(row.date), row.description, str(row.amount)) for row in document.rows] == expected


@pytest.mark.parametrize(("kind", "series"), [("invoice", "nordlicht-rechnung"), ("table", "quarry-stock")])
def test_the_whole_templates_in_the_reference_reconcile_their_samples(tmp_path, kind, series):
    (text,) = [text for _, text in blocks("templates.md") if f'"kind": "{kind}"' in text]
    (tmp_path / "shown.json").write_text(text, encoding="utf-8")
    sample = min(path for path in (SAMPLES / series).iterdir() if path.suffix in (".pdf", ".xlsx"))
    (document,) = proofsum.extract(sample, tmp_path / "shown.json")
    assert len(document.rows) == len(expected_rows(sample))


def test_the_commands_in_the_reference_run(cli, tmp_path):
    shutil.copytree(SAMPLES, tmp_path / "samples")
    for command in "".join(text for language, text in blocks("commands.md") if language == "sh").splitlines():
        done = cli(*shlex.split(command, comments=True)[1:])
        assert done.returncode == 0, f"{command}\n{done.stderr}"


def test_the_python_in_the_reference_prints_what_it_shows(monkeypatch):
    monkeypatch.chdir(SAMPLES.parent)
    failed, tried = doctest.testfile(str(DOCS / "python.md"), module_relative=False, encoding="utf-8")
    assert tried and not failed


def unnamed_in(page, names):
    reference = (DOCS / page).read_text(encoding="utf-8")
    return {name for name in names if not re.search(rf"[` ]{name}[` (]", reference)}


def test_the_python_reference_names_every_public_name_and_argument():
    functions = proofsum.extract, proofsum.learn, proofsum.export
    arguments = {name for function in functions for name in inspect.signature(function).parameters}
    assert unnamed_in("python.md", {*proofsum.__all__, *arguments} - {"__version__"}) == set()


def test_the_reference_names_every_command_and_option():
    commands = typer.main.get_command(program()).commands
    flags = {flag for command in commands.values() for option in command.params for flag in option.opts}
    assert unnamed_in("commands.md", {*commands, *(flag for flag in flags if flag.startswith("--"))}) == set()


def test_the_readme_prints_what_it_shows(cli):
    sessions = [text for language, text in blocks("../README.md") if language == "console"]
    assert sessions
    for command, _, shown in (text.partition("\n") for text in sessions):
        done = cli(*shlex.split(command.removeprefix("$ proofsum ")), cwd=SAMPLES.parent)
        assert shows(shown, done), f"{command}\n{done.stdout}{done.stderr}"
