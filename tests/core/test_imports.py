"""Imports run one way. Those inside functions count too: they may save time, but may not hide a cycle."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
# Each part may import from its own level and from those before it. What is not named is below them all.
LEVELS = [("store", "session"), ("corpus", "annotation", "queries", "pages"), ("audit", "stylometry"), ("searching",)]
LEVELS += [("report",), ("studies", "workbench"), ("cli", "__main__")]
# The one exception: what `session.changing` brings up to date.
RENEWED_AFTER_A_CHANGE = {
    "versestore.audit.upholding",
    "versestore.corpus.curation.reprints",
    "versestore.stylometry.features.refresh",
}


@pytest.fixture(scope="module")
def imports():
    """The project's modules, each with those of them that it imports."""
    paths = {
        ".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__"): path
        for package in (ROOT / "versestore", ROOT / "plugins" / "versestore_plugins")
        for path in package.rglob("*.py")
    }
    found = {module: set() for module in paths}
    for module, path in paths.items():
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                found[module] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{module} has a relative import"
                names = (f"{node.module}.{alias.name}" for alias in node.names)
                found[module] |= {name if name in paths else node.module for name in names}
    assert found["versestore.session"] >= RENEWED_AFTER_A_CHANGE
    found["versestore.session"] -= RENEWED_AFTER_A_CHANGE
    return {module: imported & set(paths) for module, imported in found.items()}


def part(module, depth=2):
    return ".".join(module.split(".")[:depth])


def level(module):
    return next((n for n, names in enumerate(LEVELS) if part(module).removeprefix("versestore.") in names), -1)


def test_no_part_imports_a_higher_one(imports):
    upward = [(module, other) for module, others in imports.items() for other in others if level(other) > level(module)]
    assert sorted(upward) == []


def test_no_modules_import_each_other_in_a_circle(imports):
    TopologicalSorter(imports).prepare()


@pytest.mark.parametrize("depth", [2, 3])
def test_no_packages_import_each_other_in_a_circle(imports, depth):
    parts = TopologicalSorter()
    for module, others in imports.items():
        own = part(module, depth)
        if own.count(".") == depth - 1:
            parts.add(own, *{part(other, depth) for other in others} - {own})
    parts.prepare()


def test_built_in_plugins_import_only_the_public_api(imports):
    used = {other for module, others in imports.items() if module.startswith("versestore_plugins") for other in others}
    assert {other for other in used if not other.startswith("versestore_plugins")} == {"versestore.plugin"}
