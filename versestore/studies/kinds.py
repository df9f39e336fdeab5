"""Runs any analysis by its command's name, with flat settings that are named as the command's options are."""

from collections.abc import Mapping
from dataclasses import MISSING, fields
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa

import versestore
from versestore.runtime.errors import VersestoreError
from versestore.store import StoreLike
from versestore.studies.settings import KINDS, Analysis
from versestore.stylometry.experiments.outcome import Outcome

# The command line has these as text. A file may have a list, or a number.
_AS_TEXT = ("sizes", "weightings", "poem")


def analysis_of(kind: str, settings: Mapping[str, Any]) -> Analysis:
    """Check settings as a file or a program gives them."""
    if kind not in KINDS:
        raise VersestoreError(f"There is no kind of experiment {kind!r}. Kinds: {', '.join(KINDS)}.")
    declared = {field.name: field for field in fields(KINDS[kind])}
    given = {}
    for name, value in settings.items():
        if name not in declared:
            raise VersestoreError(f"A {kind} experiment has no setting {name!r}. Its settings: {', '.join(declared)}.")
        if name in _AS_TEXT and isinstance(value, list | tuple | range | int):
            value = str(value) if isinstance(value, int) else ",".join(map(str, value))
        try:
            given[name] = msgspec.convert(value, declared[name].type, strict=False, dec_hook=lambda _, text: Path(text))
        except msgspec.ValidationError as error:
            raise VersestoreError(f"The setting {name} is wrong. {error}.") from None
    needed = [name for name, field in declared.items() if field.default is MISSING]
    if KINDS[kind].reads_model:
        needed.append("model")  # `verify --known` does without, but a study holds no poems
    if lacking := [name for name in needed if given.get(name) is None]:
        raise VersestoreError(f"A {kind} experiment needs the setting {lacking[0]}.")
    analysis = KINDS[kind](**given)
    analysis.arguments()  # which refuses values that do not go together
    return analysis


def as_outcome(result: Any) -> Outcome:
    """An analysis's result in one form: a bare table, a model's table, or a report's verdicts, with no plot."""
    if isinstance(result, Outcome):
        return result
    if isinstance(result, pa.Table):
        return Outcome({"rows": result})
    if isinstance(result, versestore.Study):
        tables = result.validation.tables if result.validation else {"leads": result.leads}
        return Outcome({"verdicts": result.verdicts, **tables})
    return Outcome({"rows": result.table})


def run_experiment(
    store: StoreLike, kind: str, settings: Mapping[str, Any], *, jobs: int | None = None, scheduler: str | None = None
) -> Outcome:
    """Run an analysis by its command's name, with settings named as in a study file."""
    return as_outcome(analysis_of(kind, settings).run(store, jobs=jobs, scheduler=scheduler))
