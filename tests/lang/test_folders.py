import ast
import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import versestore
import versestore_plugins.lang
from versestore.plugin import VersestoreError, find_language, languages_with
from versestore_plugins import rules

ROOT = Path(__file__).parents[2]
GUIDE = ROOT / "docs" / "plugins.md"
IN_ONE_PROCESS = """
import shlex, sys
from versestore.cli import app

for command in sys.argv[1:]:
    assert not app(shlex.split(command), standalone_mode=False), command
"""


@pytest.fixture
def with_the_guide_s_languages(tmp_path):
    """An environment in which the packages that the guide shows are installed."""
    files = dict(re.findall(r"`(\S+)`:\n\n```\w+\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL))
    files["verse-1.dist-info/METADATA"] = "Name: verse\nVersion: 1\n"
    files["verse-1.dist-info/entry_points.txt"] = "[versestore]\nportuguese = verse_pt\ndutch = verse_nl\n"
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content, encoding="utf-8")
    return {**os.environ, "PYTHONPATH": str(tmp_path)}


def test_the_guide_s_dutch_gives_what_the_guide_shows(with_the_guide_s_languages, tmp_path):
    session = re.search(r"```console\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)[1]
    commands, shown = re.findall(r"(?m)^\$ versestore (.*)", session), re.findall(r"(?m)^[^$\n].*", session)
    command = [sys.executable, "-c", IN_ONE_PROCESS, *commands]
    done = subprocess.run(command, env=with_the_guide_s_languages, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert len(shown) == 5
    assert done.stdout.splitlines()[-5:] == shown


def test_the_guide_s_portuguese_replaces_a_stub(with_the_guide_s_languages, cli, make_store):
    store = make_store("O vento leva as folhas do caminho\nE a lua nasce longe do meu sol", lang="pt", annotate=False)
    cli("annotate", store, env=with_the_guide_s_languages)
    rows = versestore.sql(store, "SELECT metre, ending FROM lines ORDER BY line_no").to_pylist()
    assert [tuple(row.values()) for row in rows] == [("S10", "f"), ("S10", "m")]


def test_the_guide_s_trials():
    failed, tried = doctest.testfile(str(GUIDE), module_relative=False, encoding="utf-8")
    assert (failed, bool(tried)) == (0, True)


@pytest.mark.parametrize("name", sorted(set(rules.__all__) - {"Analyser", "Tagset", "Training", "speak"}))
def test_each_rule_class_scans_its_example(name):
    example = doctest.DocTestParser().get_doctest(getattr(rules, name).__doc__, dict(vars(rules)), name, None, 0)
    assert "scan(" in example.examples[-1].source
    assert doctest.DocTestRunner().run(example).failed == 0


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: rules.Prosody(departures={"inverted": 0.1}), "'inverted', but must be one of: first inversion"),
        (lambda: rules.Licence("elision", -1, places=("final",)), "licence elision is 'final'"),
        (lambda: rules.Licence("elision", 2), "-1, 1"),
        (lambda: rules.scan("De zee", "nl", rules.Licence("elision", -1)), "not Licence"),
        (lambda: rules.scan("De zee", "dutch"), "does not speak 'dutch'"),
    ],
)
def test_a_mistake_in_the_rules_is_named(mistake, message):
    with pytest.raises(VersestoreError, match=message):
        mistake()


def test_a_trial_leaves_the_installed_language_alone(tagged):
    line = "The morning opens slowly on the hill"
    assert rules.scan(line, "en") == [("I5", "0101010001")]
    assert tagged("en", line)[0]["stress"] == "0101010101"
    assert rules.scan("\n", "en") == []


def test_a_new_folder_is_found_and_displaces_its_stub(monkeypatch, tmp_path):
    (tmp_path / "hu").mkdir()
    code = "from versestore.plugin import Language\nLANGUAGE = Language('hu', package=__name__)"
    (tmp_path / "hu" / "__init__.py").write_text(code)
    monkeypatch.setattr(versestore_plugins.lang, "__path__", [*versestore_plugins.lang.__path__, str(tmp_path)])
    found = [language for language in versestore_plugins.lang.versestore_languages() if language.name == "hu"]
    assert [language.folder for language in found] == [tmp_path / "hu"]
    assert find_language("hu").folder is None


def test_starting_imports_no_rules():
    code = "import sys, versestore; versestore.list_plugins(); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {name.split(".")[3] for name in modules if re.match(r"versestore_plugins\.lang\.\w+\.", name)} <= {"tags"}


def test_no_engine_or_script_names_a_language():
    codes = set(languages_with("sounds"))
    for path in [*(ROOT / "plugins/versestore_plugins/engines").rglob("*.py"), *(ROOT / "training").glob("*.py")]:
        comparisons = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Compare)]
        compared = {part.value for node in comparisons for part in ast.walk(node) if isinstance(part, ast.Constant)}
        assert not compared & codes, path
