import ast
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import versestore_plugins.lang
from versestore.plugin import find_language, languages_with

ROOT = Path(__file__).parents[2]


def test_the_guide_s_language_replaces_a_stub(cli, make_store, tmp_path):
    site, guide = tmp_path / "site", (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")
    files = dict(re.findall(r"`(\S+)`:\n\n```\w+\n(.*?)```", guide, re.DOTALL))
    files["verse_pt-1.dist-info/METADATA"] = "Name: verse_pt\nVersion: 1\n"
    files["verse_pt-1.dist-info/entry_points.txt"] = "[versestore]\nportuguese = verse_pt\n"
    for name, content in files.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text(content, encoding="utf-8")
    store = make_store("O vento leva as folhas do caminho\nE a lua nasce longe do meu sol", lang="pt", annotate=False)
    cli("annotate", store, env={**os.environ, "PYTHONPATH": str(site)})
    rows = json.loads(cli("sql", store, "SELECT metre, ending FROM lines ORDER BY line_no", "--format", "json").stdout)
    assert [tuple(row.values()) for row in rows] == [("S10", "f"), ("S10", "m")]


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
