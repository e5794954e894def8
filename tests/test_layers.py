"""What import-linter can't see."""

import ast
from pathlib import Path

import pytest

import balance


def reads_of_attrs(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        match node:
            case (
                ast.Subscript(ast.Attribute(attr="attrs"), ctx=ast.Load())
                | ast.Attribute(ast.Attribute(attr="attrs"), "get")
                | ast.Compare(comparators=[ast.Attribute(attr="attrs")])
            ):
                yield f"{path.name}, line {node.lineno}"


@pytest.mark.parametrize("layer", ["text", "learning", "findings", "studies", "charts", "reporting", "notebook", "cli"])
def test_a_layer_reads_a_results_attrs_only_through_the_typed_record(layer):
    paths = list((Path(balance.__file__).parent / layer).rglob("*.py"))
    assert paths
    assert [place for path in paths for place in reads_of_attrs(path)] == []
