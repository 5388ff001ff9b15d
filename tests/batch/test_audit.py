import json

import pytest

import proofsum
from proofsum.batch.audit import Audit
from tests.paper import SAMPLES


@pytest.mark.parametrize(
    "name", ["lakeshore-combined/2025-01.pdf", "copperleaf-invoice/2025-03.pdf", "harbor-schedule/2025-03.pdf"]
)
def test_a_stored_audit_comes_back_as_it_was(name):
    for position, document in enumerate(proofsum.extract(SAMPLES / name)):
        audit = Audit.of(document, position)
        assert Audit.from_json(json.loads(json.dumps(audit.as_json())), position) == audit
