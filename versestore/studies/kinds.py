"""Runs any analysis by its command's name, with flat settings that are named as the command's options are."""

import inspect
import re
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any, NamedTuple

import msgspec
import pyarrow as pa

import versestore
from versestore.runtime.errors import VersestoreError
from versestore.store import StoreLike
from versestore.stylometry.experiments.draws import Draws
from versestore.stylometry.experiments.outcome import Outcome
from versestore.stylometry.experiments.pool import BOOK_SAMPLING


class Kind(NamedTuple):
    """An analysis. Its settings are the parameters of a function that `versestore` exports."""

    function: str
    writes: str | None = None
    """The ending of the file that its parameter `out` names."""
    reads_model: bool = False


KINDS = {
    "periods": Kind("birth_periods"),
    "subcorpus": Kind("subcorpus"),
    "cross-validate": Kind("cross_validate"),
    "importance": Kind("feature_importance"),
    "sweep": Kind("sweep_types"),
    "transfer": Kind("transfer"),
    "compare": Kind("compare_features"),
    "vote": Kind("voting_ensemble"),
    "passages": Kind("classify_passages"),
    "dendrogram": Kind("dendrogram"),
    "consensus": Kind("consensus_tree"),
    "pca": Kind("pca"),
    "zeta": Kind("zeta"),
    "curve": Kind("accuracy_curve"),
    "search": Kind("search"),
    "parallels": Kind("parallels"),
    "date": Kind("date"),
    "evaluate": Kind("evaluate"),
    "train": Kind("train", writes="model"),
    "attribute": Kind("attribute", reads_model=True),
    "explain": Kind("explain", reads_model=True),
    "verify": Kind("verify", reads_model=True),
    "rolling": Kind("rolling", reads_model=True),
    "describe": Kind("describe", writes="html"),
    "report": Kind("make_report", writes="html"),
}
# A study may come from a stranger, so it never says what to write or where to connect, and a model is just a name.
_NOT_SETTINGS = ("store", "source", "sampling", "draws", "jobs", "scheduler", "out", "known")
_NARROWED: dict[str, Any] = {"model": str}
_SAMPLING: dict[str, Any] = {
    **dict.fromkeys(("where", "metre", "born", "by", "sample_set"), str),
    **dict.fromkeys(("sample_lines", "min_rhymes"), int),
}
_DRAWS: dict[str, Any] = {field.name: int for field in fields(Draws)}


def _parameters(kind: str) -> Mapping[str, inspect.Parameter]:
    if kind not in KINDS:
        raise VersestoreError(f"There is no kind of experiment {kind!r}. Kinds: {', '.join(KINDS)}.")
    return inspect.signature(getattr(versestore, KINDS[kind].function), eval_str=True).parameters


def arguments_of(kind: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Settings as the checked arguments of the kind's function."""
    parameters = _parameters(kind)
    own = {name: one for name, one in parameters.items() if name not in _NOT_SETTINGS}
    types = {name: _NARROWED.get(name, parameter.annotation) for name, parameter in own.items()}
    types |= (_SAMPLING if "sampling" in parameters else {}) | (_DRAWS if "draws" in parameters else {})
    given = {}
    for name, value in settings.items():
        if name not in types:
            raise VersestoreError(f"A {kind} experiment has no setting {name!r}. Its settings: {', '.join(types)}.")
        if isinstance(value, str) and name in ("sizes", "weightings"):
            value = _sizes(value) if name == "sizes" else [word.strip() for word in value.split(",")]
        try:
            given[name] = msgspec.convert(value, types[name], strict=False)
        except (msgspec.ValidationError, TypeError) as error:
            raise VersestoreError(f"The setting {name} is wrong. {error}.") from None
    if lacking := [name for name, one in own.items() if one.default is one.empty and name not in given]:
        raise VersestoreError(f"A {kind} experiment needs the setting {lacking[0]}.")
    arguments = {name: value for name, value in given.items() if name in own}
    if "draws" in parameters:
        arguments["draws"] = Draws(**{name: given[name] for name in _DRAWS if name in given})
    if "sampling" in parameters:
        chosen = {name.replace("sample_lines", "size"): given[name] for name in _SAMPLING if name in given}
        if "sample_set" in chosen and len(chosen) > 1:
            raise VersestoreError("A named sample set has its own settings. Give the set, or the settings.")
        arguments["sampling"] = chosen.get("sample_set") or replace(BOOK_SAMPLING, **chosen)
    return arguments


def _sizes(sizes: str) -> list[int]:
    """Read `150,250,500`, or `50:2000:50` for first, last and step."""
    number = r"\s*([1-9][0-9]{0,8})\s*"
    if match := re.fullmatch(":".join([number] * 3), sizes):
        first, last, step = map(int, match.groups())
        return list(range(first, last + 1, step)[:10_000])  # still too many, but quick to refuse
    if not re.fullmatch(f"{number}(,{number})*", sizes):
        raise VersestoreError(
            f"Cannot read the sizes {sizes!r}. Write 150,250,500, or 50:2000:50 for a range and step."
        )
    return [int(size) for size in sizes.split(",")]


def call(store: StoreLike, kind: str, settings: Mapping[str, Any], **own: Any) -> Any:
    """What the kind's function returns. `own` are the caller's arguments, given if the function takes them."""
    taken = {name: value for name, value in own.items() if name in _parameters(kind)}
    return getattr(versestore, KINDS[kind].function)(store, **arguments_of(kind, settings) | taken)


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
    return as_outcome(call(store, kind, settings, jobs=jobs, scheduler=scheduler))
