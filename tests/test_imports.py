"""Imports flow one way: each layer uses only itself and those before it."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "sgdviz"
LAYERS = [
    ["common"],
    ["settings"],
    ["formulas", "tables"],
    ["engine"],
    ["landscapes"],
    ["simulation", "learning"],
    ["theory", "search"],
    ["drawing"],
    ["web"],
    ["interface"],
    ["lessons"],
    ["topics"],
    ["hosts"],
    ["cli"],
]
RANK = {name: rank for rank, names in enumerate(LAYERS) for name in names}
MODULES = sorted(set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"})


def imported(module):
    for node in ast.walk(ast.parse(module.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            base = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (f"{base}{alias.name}".split(".") for alias in node.names)


@pytest.mark.parametrize("part", sorted({m.relative_to(PACKAGE).parts[0] for m in MODULES}))
def test_a_part_imports_only_what_lies_below_it(part):
    name = part.removesuffix(".py")
    for module in (m for m in MODULES if m.relative_to(PACKAGE).parts[0] == part):
        for package, *inner in imported(module):
            if package == "sgdviz":
                assert inner[0] == name or RANK[inner[0]] < RANK[name], (module, inner)
            assert package != "streamlit" or name in ("hosts", "cli"), module
