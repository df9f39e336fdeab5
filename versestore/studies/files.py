"""Reads and writes study files."""

import json
import os
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path, PureWindowsPath
from typing import Any

import msgspec

from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import PathLike, check_output, replacing
from versestore.studies.kinds import analysis_of
from versestore.studies.records import Fingerprint
from versestore.studies.settings import KINDS

PUBLISHED = Path(str(files("versestore") / "stylometry" / "experiments" / "published"))
MOST_BYTES = 2**20


class _File(msgspec.Struct, forbid_unknown_fields=True):
    experiments: list[dict[str, Any]]
    subcorpora: dict[str, dict[str, Any]] = msgspec.field(default_factory=dict)


@dataclass(frozen=True)
class Experiment:
    name: str
    kind: str
    settings: dict[str, dict[str, Any]]
    """For each subcorpus; under an empty name if there is none."""
    record: Fingerprint | None


def find_study(source: PathLike) -> Path:
    """A file, or a published study by its name."""
    published = {path.stem: path for path in PUBLISHED.glob("*.toml")}
    path = Path(source).expanduser()
    if not path.is_file() and str(source) not in published:
        raise VersestoreError(f"There is no file {path}. The published experiments: {', '.join(sorted(published))}.")
    return path if path.is_file() else published[str(source)]


def read_study(path: Path) -> list[Experiment]:
    """Read and check a whole file, so that no mistake waits behind an hour's work."""
    try:
        if path.stat().st_size > MOST_BYTES:
            raise VersestoreError("It is larger than the 1 MB that one may have.")
        text = unicodedata.normalize("NFC", path.read_text(encoding="utf-8-sig"))  # as names are in the store
        file = msgspec.convert(tomllib.loads(text), _File)
        experiments: dict[str, Experiment] = {}
        for new in (_experiment(entry, file) for entry in file.experiments):
            old = experiments.setdefault(new.name.lower(), new)
            labels = [*old.settings, *new.settings]
            if old is not new and (old.kind != new.kind or "" in labels or len(set(labels)) < len(labels)):
                raise VersestoreError(f"Two experiments are called {new.name}. Give each a name of its own.")
            old.settings.update(new.settings)
    except UnicodeDecodeError:
        raise VersestoreError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError, msgspec.ValidationError, VersestoreError) as error:
        raise VersestoreError(f"Cannot use {path} as a study file. {error}") from None
    return list(experiments.values())


def _experiment(entry: dict[str, Any], file: _File) -> Experiment:
    kind = msgspec.convert(entry.pop("kind", ""), str)
    name = msgspec.convert(entry.pop("name", kind), str)
    record = msgspec.convert(entry.pop("saved", None), Fingerprint | None)
    settings = {}
    for label in msgspec.convert(entry.pop("subcorpora", []), list[str]):
        if label not in file.subcorpora:
            raise VersestoreError(f"It has no [subcorpora.{label}].")
        settings[label] = {**file.subcorpora[label], **entry}
    for one in (settings := settings or {"": entry}).values():
        analysis_of(kind, one)
        # On Windows, merely looking for \\host\file would connect to that host.
        if KINDS[kind].reads_model and PureWindowsPath(one["model"]).anchor:
            raise VersestoreError(f"Give the path of the model {one['model']} from the study file's own folder.")
    if KINDS[kind].writes and "" not in settings:
        raise VersestoreError(f"A {kind} experiment writes one file, so it takes `where`, and no subcorpora.")
    if not re.fullmatch(r"\w[\w. -]{0,79}", name):
        raise VersestoreError(f"The name {name!r} must do as a file's: letters, digits, dots, spaces and hyphens.")
    return Experiment(name, kind, settings, record)


def model_name(path: PathLike) -> str:
    """The name of the experiment that trains the model of this file."""
    return "train-" + re.sub(r"[^\w.-]", "-", unicodedata.normalize("NFC", Path(path).stem))[:70]


def check_study_path(path: PathLike) -> Path:
    """Refuse to add to a file that is not a study."""
    target = check_output(path)
    if target.exists() and target.stat().st_size:
        read_study(target)
    return target


def save_experiment(
    path: PathLike,
    kind: str,
    settings: Mapping[str, Any],
    *,
    name: str | None = None,
    record: Fingerprint | None = None,
) -> Path:
    """Add an analysis to a TOML file that `replay` runs, in place of one of the same name: by default, its kind."""
    target, entry = check_study_path(path), {"kind": kind, **({"name": name} if name else {}), **settings}
    if kind in KINDS and KINDS[kind].reads_model and "model" in entry:
        entry["model"] = Path(os.path.relpath(Path(entry["model"]).expanduser(), target.parent)).as_posix()
    key_name = _experiment(dict(entry), _File([])).name.lower()
    entry |= {"saved": msgspec.to_builtins(record)} if record else {}
    text = "".join(["[[experiments]]\n", *(f"{key} = {_toml(value)}\n" for key, value in entry.items())])
    # The other experiments stay as they were typed, with their comments.
    old = target.read_text(encoding="utf-8-sig") if target.exists() else ""
    parts = [part for part in re.split(r"(?m)^(?=[ \t]*\[)", old) if part.strip()]
    same = [place for place, part in enumerate(parts) if _name_in(part) == key_name]
    parts = [text if place in same else part for place, part in enumerate(parts) if place not in same[1:]]
    with replacing(target) as scratch:
        whole = "\n".join(part.rstrip() + "\n" for part in (parts if same else [*parts, text]))
        scratch.write_text(whole, encoding="utf-8")
        read_study(scratch)
    return target


def _name_in(part: str) -> str | None:
    try:
        entry = tomllib.loads(part)["experiments"][0]
        return str(entry.get("name", entry["kind"])).lower()
    except (tomllib.TOMLDecodeError, LookupError):
        return None


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(item)}" for key, item in value.items()) + " }"
    # JSON's strings, numbers and arrays are TOML's too, but for this one character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
