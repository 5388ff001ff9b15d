"""The source keeps to the layers that docs/architecture.md shows. Imports for typing and inside functions count."""

import graphlib
import re
import shutil

import grimp
import pytest

from tests.paper import SAMPLES

ROOT = SAMPLES.parent
PACKAGE = "layered"


def documented_layers():
    """From the top down, the names in the first column of the table under "Layers"."""
    section = (ROOT / "docs/architecture.md").read_text(encoding="utf-8").split("## Layers")[1].split("\n## ")[0]
    cells = [line.split("|")[1] for line in section.splitlines() if line.startswith("| `")]
    return [[name.replace("/", ".") for name in re.findall(r"`([\w/]+)(?:/|\.py)`", cell)] for cell in cells]


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    """The three source folders install as one package, so they are copied into one."""
    folder = tmp_path_factory.mktemp("source")
    for source, target in (("extractor", ""), ("validators", "validators"), ("templates", "templates")):
        shutil.copytree(ROOT / source, folder / PACKAGE / target, ignore=shutil.ignore_patterns("__pycache__"))
    for file in folder.rglob("*.py"):
        text = re.sub(r"(?m)^(\s*(?:from|import)) proofsum\b", rf"\1 {PACKAGE}", file.read_text(encoding="utf-8"))
        file.write_text(text, encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        return grimp.build_graph(PACKAGE, cache_dir=None)


def test_every_part_has_its_layer(graph):
    parts = sorted(module.removeprefix(f"{PACKAGE}.") for module in graph.find_children(PACKAGE))
    assert parts == sorted({name.partition(".")[0] for layer in documented_layers() for name in layer})


def test_a_part_imports_only_from_the_layers_below_it(graph):
    layers = [grimp.Layer(*names, independent=True) for names in documented_layers()]
    illegal = graph.find_illegal_dependencies_for_layers(layers, containers={PACKAGE})
    assert [(*route.heads, *route.middle, *route.tails) for one in illegal for route in one.routes] == []


def test_no_modules_import_each_other_in_a_circle(graph):
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(graphlib.TopologicalSorter(imports).static_order())  # A circle raises, and is named.
    assert order.index(f"{PACKAGE}.pipeline") < order.index(f"{PACKAGE}.api")
