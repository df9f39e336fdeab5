import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import versestore

ROOT = Path(__file__).parents[2]
IN_ONE_PROCESS = """
import shlex, sys
from versestore.cli import app

for command in sys.argv[1:]:
    assert not app(shlex.split(command), standalone_mode=False), command
"""
EYE_RHYME = """
from versestore.plugin import PoemTagger, hookimpl


class EyeRhyme(PoemTagger):
    name = "eye-rhyme"
    requires = ("tokens",)
    provides = ("rhyme",)

    def tag_poem(self, lines, context):
        words = [[form.lower() for form in line["forms"] if form.isalpha()] for line in lines]
        ends = [line[-1][-3:] if line else None for line in words]
        return [{"rhyme_group": ends.index(end) + 1 if end and ends.count(end) > 1 else None} for end in ends]


@hookimpl
def versestore_taggers():
    return [EyeRhyme()]
"""


def installed(guide, folder):
    """Build the files that a guide shows into a wheel, and return an environment that has it."""
    project, site = folder / "project", folder / "site"
    for name, code in re.findall(r"`(\S+)`:\n\n```\w+\n(.*?)```", guide, re.DOTALL):
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(code)
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=project, check=True)
    zipfile.ZipFile(next(project.glob("dist/*.whl"))).extractall(site)
    return {**os.environ, "PYTHONPATH": str(site)}


def with_module(name, code, folder):
    """An environment in which this module is a plugin."""
    info = folder / "site" / f"{name}-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Name: {name}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[versestore]\n{name} = {name}\n")
    (info.parent / f"{name}.py").write_text(code)
    return {**os.environ, "PYTHONPATH": str(info.parent)}


def test_the_guide_s_layer_works_in_every_command_and_then_without_its_plugin(tmp_path):
    guide, store = (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8"), tmp_path / "poems.duckdb"
    env = installed(guide, tmp_path)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    commands = re.findall(r"(?m)^versestore (.*)", guide)
    commands += ["attribute examples/unknown --model hands.model", "ingest copy.duckdb poems.jsonl"]
    subprocess.run([sys.executable, "-c", IN_ONE_PROCESS, *commands], env=env, cwd=tmp_path, check=True)
    initials = "SELECT text, initial FROM lines ORDER BY ALL"
    assert versestore.sql(tmp_path / "copy.duckdb", initials) == versestore.sql(store, initials)

    versestore.correct(store, "Hand A/hay.txt", 2, "alliteration", "Q")
    counted = "SELECT feature FROM feature_lines WHERE family = 'initials' AND poem_id = 1 AND line_no < 3 ORDER BY 1"
    assert versestore.sql(store, counted)[0].to_pylist() == ["h", "q"]
    assert versestore.feature_matrix(store, "initials", versestore.Sampling(size=20)).to_numpy().any()


def test_a_plugin_s_tagger_replaces_a_built_in_one(cli, make_store, tmp_path):
    env = with_module("eye_rhyme", EYE_RHYME, tmp_path)
    store = make_store("I cannot move\nSo far away\nFrom those I love")
    cli("check-tagger", "eye-rhyme", env=env)
    cli("annotate", store, "--tagger", "eye-rhyme", env=env)
    assert versestore.show(store, "p1")["rhyme"].to_pylist() == ["A", None, "A"]
    assert versestore.sql(store, "SELECT tagger FROM sources WHERE layer = 'rhyme'")[0].to_pylist() == ["eye-rhyme"]
    assert "--tagger default" in cli("annotate", store, status=1).stderr


def test_a_broken_plugin_is_reported_and_skipped(cli, make_store, tmp_path):
    env = with_module("broken", "raise RuntimeError('out of order')", tmp_path)
    rows = json.loads(cli("plugins", "--format", "json", env=env).stdout)
    assert [row["problem"] for row in rows if row["kind"] == "plugin"] == ["RuntimeError: out of order"]
    store = make_store("One line", annotate=False)
    assert "broken plugin broken" in cli("annotate", store, env=env).stderr
    assert versestore.info(store)["missing_layers"].to_pylist() == [[]]
