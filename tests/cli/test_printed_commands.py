"""Every command line that proofsum prints is one that it takes."""

import ast
import re
import shlex
import shutil

import pytest
import typer

from proofsum.cli.main import program
from tests.learning.test_statements import ROWS, month
from tests.paper import SAMPLES, paper

COMMANDS = typer.main.get_command(program()).commands
COMMAND_LINE = re.compile(rf"proofsum ({'|'.join(COMMANDS)})\b([^`\n]*)")


def test_each_command_in_a_message_or_in_the_help_has_the_options_that_it_is_shown_with():
    trees = (ast.parse(path.read_text("utf-8")) for path in (SAMPLES.parent / "extractor").rglob("*.py"))
    texts = (node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant))
    lines = [line for text in texts if isinstance(text, str) for line in COMMAND_LINE.findall(text)]
    assert len(lines) > 20
    for name, rest in lines:
        known = {flag for option in COMMANDS[name].params for flag in option.opts}
        assert set(re.findall(r"(?<= )--?[a-z][a-z-]*", rest)) <= known | {"--help"}, name + rest


@pytest.mark.parametrize(
    "arguments",
    [
        ("check", "it's off.pdf"),
        ("extract", "it's off.pdf", "new bank.pdf"),
        ("learn", "new bank.pdf"),
        ("learn", "new bank.pdf", "-o", "my bank.json"),
        ("learn", "it's off.pdf", "-o", "draft.json"),
    ],
)
def test_each_suggested_command_runs(cli, tmp_path, arguments):
    shutil.copy(SAMPLES / "does-not-add-up/2025-04.pdf", tmp_path / "it's off.pdf")
    (tmp_path / "new bank.pdf").write_bytes(paper(month(ROWS)))
    suggested = re.findall(r": proofsum (.*)", cli(*arguments).stderr)
    assert suggested
    for line in suggested:
        done = cli(*shlex.split(line))
        assert done.returncode in (0, 1), f"{line}\n{done.stderr}"


@pytest.mark.parametrize("command", ["check", "learn"])
def test_a_command_without_a_format_advises_none(cli, tmp_path, command):
    shutil.copy(SAMPLES / "does-not-add-up/2025-04.pdf", tmp_path)
    assert "--format" not in cli(command, "2025-04.pdf").stderr
