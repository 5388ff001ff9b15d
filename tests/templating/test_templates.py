import json
from pathlib import Path

import pytest

import proofsum
from proofsum.templating.build import build
from proofsum.templating.files import SCHEMA, SHIPPED, user_folder
from proofsum.templating.schema import validate
from tests.paper import SAMPLES, paper, read
from tests.statements import TEMPLATE, changed, summary

CORPUS_TEMPLATES = Path(__file__).parent.parent / "corpus_templates"
FILES = sorted({*SHIPPED.glob("*.json"), *CORPUS_TEMPLATES.glob("*.json")} - {SCHEMA})
QUIET = paper("Example Bank\n" + summary("100.00"))


def save(path, **keys):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"format": 1, "identify": {"all": ["EXAMPLE  bank"]}} | TEMPLATE | keys))
    return path


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_every_template_in_the_project_is_valid(path):
    data = json.loads(path.read_bytes())
    validate(data)
    assert build(path.stem, data).tables
    assert path.parent != SHIPPED or data["notes"]


def test_every_key_has_a_description_for_editors_and_a_place_in_the_reference():
    def keys(node):
        if isinstance(node, dict):
            yield from node.get("properties", {}).items()
        for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
            yield from keys(child)

    reference = (SAMPLES.parent / "docs/templates.md").read_text(encoding="utf-8")
    found = list(keys(json.loads(SCHEMA.read_bytes())))
    assert [key for key, schema in found if not schema.get("description")] == []
    assert [key for key, _ in found if f"`{key}`" not in reference] == []


@pytest.mark.parametrize(
    ("template", "message"),
    [
        (changed(colums={}), "unknown key 'colums'. Did you mean 'columns'?"),
        (changed({"date": {"headng": "Date"}}), "columns.date: unknown key 'headng'. Did you mean 'heading'?"),
        (
            changed(fields={"account": {"rigth_of": "No."}}),
            "fields.account: unknown key 'rigth_of'. Did you mean 'right_of'?",
        ),
        (
            changed(fields={"closing_balanse": {"below": "x"}}),
            "fields.closing_balanse: unknown name. Did you mean 'closing_balance'?",
        ),
        (changed({"balanse": {"heading": "x"}}), "Did you mean 'balance'?"),
        (changed(kind="statment"), "kind: 'statment' is not allowed. Did you mean 'statement'?"),
        (changed(kind="INVOICE"), "Did you mean 'invoice'?"),
        (changed(format="1"), "format: '1' is text. Write it without quotes."),
        (changed(title=None), "title: null is not allowed"),
        (changed(card="true"), "card: 'true' is text. Write true or false, without quotes."),
        (changed(format=2), "format 2 is newer"),
        (changed(dates="DD/YYYY"), "dates: 'DD/YYYY' needs one month"),
        (changed(dates="D MMM", language="xx"), "'xx' is no known language"),
        (changed(numbers={"like": "12,5"}), "numbers: '12,5' is no example"),
        (changed(numbers={"negative": ["DR"]}), "numbers.negative.0:"),
        (changed(page={"footer": {"regex": "("}}), "page: '(' is no valid regular expression"),
        (changed({"amount": None}), 'columns: name either an "amount" column'),
        (changed({"amount": {"heading": "Amount", "type": "text"}}), "columns.amount: this name has the type amount"),
        (changed({"date": {}}), 'columns.date: give either a "heading" or an "x"'),
        (changed({"status": {"heading": "Status"}}), "columns.status: the output uses this name"),
        (changed(checks=[{"sum": ["rows.amont"], "equals": "closing_balance"}]), "Did you mean 'rows.amount'?"),
        (changed(checks=[{"sum": ["amount"], "equals": "amount"}]), "proves nothing"),
        (changed(split={"at": "x", "by": "acount"}), "split: there is no field 'acount'"),
        (changed(identify={"all": "Bank"}), "identify.all:"),
    ],
)
def test_an_error_names_the_file_the_key_and_the_likely_spelling(template, message):
    with pytest.raises(proofsum.TemplateError) as error:
        read(template, summary("100.00"))
    assert "test.json: " in str(error.value)
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b'{"format": 1,}', "line 1, column 1[34]: not valid JSON"),
        (b'{"kind": "table", "kind": "invoice"}', "'kind' stands twice"),
        (b'{"title": "\xdcbertrag"}', "Save the file as UTF-8"),
        (b"\r\n", "the file is empty"),
        (b"[]", "one JSON object"),
    ],
)
def test_a_file_that_is_no_template(tmp_path, text, message):
    (tmp_path / "bad.json").write_bytes(text)
    with pytest.raises(proofsum.TemplateError, match=message):
        proofsum.extract(QUIET, tmp_path / "bad.json")


def test_a_given_folder_wins_over_the_users_and_that_over_the_shipped(tmp_path):
    save(user_folder() / "rbc.json", version=7)
    assert proofsum.extract(QUIET, "rbc")[0].template_version == 7
    save(tmp_path / "mine/rbc.json", version=8)
    assert proofsum.extract(QUIET, templates=tmp_path / "mine")[0].template_version == 8


def test_two_matches_is_an_error_until_one_rules_itself_out(tmp_path):
    save(tmp_path / "one.json")
    save(tmp_path / "two.json")
    with pytest.raises(proofsum.InputError, match="one and two"):
        proofsum.extract(QUIET, templates=tmp_path)
    save(tmp_path / "one.json", identify={"all": ["Example Bank"], "none": "New balance"})
    assert proofsum.extract(QUIET, templates=tmp_path)[0].template == "two"


def test_a_broken_template_stops_only_the_files_that_it_may_be_for(tmp_path):
    save(tmp_path / "good.json")
    (tmp_path / "broken.json").write_text('{"identify": {"all": ["Another Bank"]},}')
    assert proofsum.extract(QUIET, templates=tmp_path)[0].template == "good"
    for text in ('{"identify": {"all": ["Example Bank"]},}', '{"identify": {"all": ["Another Bank",]}}'):
        (tmp_path / "broken.json").write_text(text)
        with pytest.raises(proofsum.TemplateError, match=r"broken\.json: line 1"):
            proofsum.extract(QUIET, templates=tmp_path)


def test_a_named_template_that_does_not_fit_says_which_label_it_missed():
    with pytest.raises(proofsum.InputError, match='"Thornfield Bank" is not in the text'):
        proofsum.extract(QUIET, "thornfield-current")


def test_an_unknown_name_gets_the_likely_one():
    with pytest.raises(proofsum.TemplateError, match="Did you mean 'wells-fargo'"):
        proofsum.extract(QUIET, "wellsfargo")


def test_a_name_cannot_reach_outside_the_template_folders(tmp_path):
    save(tmp_path / "outside.json")
    (tmp_path / "mine").mkdir()
    with pytest.raises(proofsum.TemplateError, match="no template called"):
        proofsum.extract(QUIET, "../outside", templates=tmp_path / "mine")
