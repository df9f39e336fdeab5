"""What the wheel holds besides code."""

import re
import zipfile
from fnmatch import fnmatch
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    (path,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path_factory.mktemp("wheel")), versions=["standard"])
    with zipfile.ZipFile(path) as archive:
        yield archive


def test_the_package_carries_a_notice_for_every_model(wheel):
    (notice,) = (wheel.read(name).decode() for name in wheel.namelist() if name.endswith("licenses/NOTICE"))
    assert all(words in notice for words in ("simplemma", "Open Database License", "CC BY-SA", "hereby granted"))
    credited = [f"versestore_plugins/{path}" for path in re.findall(r"(?m)^(\w+/\S+)$", notice)]
    models = [name for name in wheel.namelist() if name.endswith(".npz")]
    assert models
    assert [name for name in models if not any(fnmatch(name, path) for path in credited)] == [], "add them to NOTICE"


def test_the_package_carries_its_names_and_recipes(wheel):
    assert {"versestore/__init__.pyi", "versestore_plugins/lang/en/corpora.toml"} <= set(wheel.namelist())
