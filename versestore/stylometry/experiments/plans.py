"""Experiments by name and settings, and the TOML files that hold them."""

import csv
import inspect
import json
import logging
import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa

from versestore.errors import VersestoreError
from versestore.files import PathLike, check_output, replacing
from versestore.plots import drawing, save_plot, shorten
from versestore.spreadsheet import inert
from versestore.store import Store, StoreLike, open_store
from versestore.stylometry.experiments.book import cross_validate
from versestore.stylometry.experiments.comparison import compare_features, voting_ensemble
from versestore.stylometry.experiments.draws import Draws
from versestore.stylometry.experiments.importance import feature_importance
from versestore.stylometry.experiments.outcome import Outcome
from versestore.stylometry.experiments.overview import birth_periods, subcorpus
from versestore.stylometry.experiments.passages import classify_passages
from versestore.stylometry.experiments.pool import BOOK_SAMPLING, TooLittleData
from versestore.stylometry.experiments.sweeps import sweep_types, transfer

KINDS: dict[str, Callable[..., Outcome]] = {
    "periods": birth_periods,
    "subcorpus": subcorpus,
    "cross-validate": cross_validate,
    "importance": feature_importance,
    "sweep": sweep_types,
    "transfer": transfer,
    "compare": compare_features,
    "vote": voting_ensemble,
    "passages": classify_passages,
}
PUBLISHED = Path(__file__).parent / "published"
SAMPLING_TYPES: dict[str, Any] = {
    "where": str,
    "metre": str,
    "born": str,
    "sample_lines": int,
    "min_rhymes": int,
    "sample_set": str,
}
DRAW_TYPES: dict[str, Any] = {field.name: int for field in fields(Draws)}

log = logging.getLogger(__name__)


def _arguments(kind: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Flat settings, named as the command's options are, as the checked arguments of the kind's function."""
    if kind not in KINDS:
        raise VersestoreError(f"There is no kind of experiment {kind!r}. Kinds: {', '.join(KINDS)}.")
    parameters = inspect.signature(KINDS[kind]).parameters
    own = {
        name: one for name, one in parameters.items() if name not in ("store", "sampling", "draws", "jobs", "scheduler")
    }
    types = {name: parameter.annotation for name, parameter in own.items()}
    types |= (SAMPLING_TYPES if "sampling" in parameters else {}) | (DRAW_TYPES if "draws" in parameters else {})
    given = {}
    for name, value in settings.items():
        if name not in types:
            raise VersestoreError(f"A {kind} experiment has no setting {name!r}. Its settings: {', '.join(types)}.")
        try:
            given[name] = msgspec.convert(parse_sizes(value) if name == "sizes" else value, types[name], strict=False)
        except msgspec.ValidationError as error:
            raise VersestoreError(f"The setting {name} is wrong. {error}.") from None
    if lacking := [name for name, one in own.items() if one.default is one.empty and name not in given]:
        raise VersestoreError(f"A {kind} experiment needs the setting {lacking[0]}.")
    arguments = {name: value for name, value in given.items() if name in own}
    if "draws" in parameters:
        arguments["draws"] = Draws(**{name: given[name] for name in DRAW_TYPES if name in given})
    if "sampling" in parameters:
        chosen = {name.replace("sample_lines", "size"): given[name] for name in SAMPLING_TYPES if name in given}
        if "sample_set" in chosen and len(chosen) > 1:
            raise VersestoreError("A named sample set has its own settings. Give the set, or the settings.")
        arguments["sampling"] = chosen.get("sample_set") or replace(BOOK_SAMPLING, **chosen)
    return arguments


def parse_sizes(sizes: Any) -> Any:
    """Read `150,250,500`, or `50:2000:50` for first, last and step. Lists are passed through."""
    if not isinstance(sizes, str):
        return sizes
    number = r"\s*([1-9][0-9]{0,8})\s*"
    if match := re.fullmatch(":".join([number] * 3), sizes):
        first, last, step = map(int, match.groups())
        return list(range(first, last + 1, step)[:10_000])  # still too many, but quick to refuse
    if not re.fullmatch(f"{number}(,{number})*", sizes):
        raise VersestoreError(
            f"Cannot read the sizes {sizes!r}. Write 150,250,500, or 50:2000:50 for a range and step."
        )
    return [int(size) for size in sizes.split(",")]


def run_experiment(
    store: StoreLike, kind: str, settings: Mapping[str, Any], *, jobs: int | None = None, scheduler: str | None = None
) -> Outcome:
    """Run an experiment by its command's name, with settings named as in an experiment file."""
    arguments = _arguments(kind, settings)
    if "jobs" in inspect.signature(KINDS[kind]).parameters:
        arguments |= {"jobs": jobs, "scheduler": scheduler}
    return KINDS[kind](store, **arguments)


def save_experiment(path: PathLike, kind: str, settings: Mapping[str, Any]) -> Path:
    """Write an experiment as a TOML file that `replay` runs."""
    _arguments(kind, settings)
    # JSON's strings, numbers and arrays are TOML's too, but for this one character.
    lines = [f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in {"kind": kind, **settings}.items()]
    target = check_output(path)
    with replacing(target) as scratch:
        scratch.write_text("\n".join(["[[experiments]]", *lines, ""]).replace("\x7f", "\\u007f"), encoding="utf-8")
    return target


class _File(msgspec.Struct, forbid_unknown_fields=True):
    experiments: list[dict[str, Any]]
    subcorpora: dict[str, dict[str, Any]] = msgspec.field(default_factory=dict)


@dataclass(frozen=True)
class _Experiment:
    name: str
    kind: str
    settings: dict[str, dict[str, Any]]
    """For each subcorpus; under an empty name if there is none."""


def _read(source: PathLike) -> list[_Experiment]:
    """Read and check a whole file, so that no mistake waits behind an hour's work."""
    published = {path.stem: path for path in PUBLISHED.glob("*.toml")}
    path = Path(source).expanduser()
    if not path.is_file():
        if str(source) not in published:
            raise VersestoreError(
                f"There is no file {path}. The published experiments: {', '.join(sorted(published))}."
            )
        path = published[str(source)]
    try:
        text = unicodedata.normalize("NFC", path.read_text(encoding="utf-8-sig"))  # as names are in the store
        file = msgspec.convert(tomllib.loads(text), _File)
        experiments: dict[str, _Experiment] = {}
        for new in (_experiment(entry, file) for entry in file.experiments):
            old = experiments.setdefault(new.name.lower(), new)
            labels = [*old.settings, *new.settings]
            if old is not new and (old.kind != new.kind or "" in labels or len(set(labels)) < len(labels)):
                raise VersestoreError(f"Two experiments are called {new.name}. Give each a name of its own.")
            old.settings.update(new.settings)
    except UnicodeDecodeError:
        raise VersestoreError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, VersestoreError) as error:
        raise VersestoreError(f"Cannot use {path} as an experiment file. {error}") from None
    return list(experiments.values())


def _experiment(entry: dict[str, Any], file: _File) -> _Experiment:
    kind = msgspec.convert(entry.pop("kind", ""), str)
    name = msgspec.convert(entry.pop("name", kind), str)
    settings = {}
    for label in msgspec.convert(entry.pop("subcorpora", []), list[str]):
        if label not in file.subcorpora:
            raise VersestoreError(f"It has no [subcorpora.{label}].")
        settings[label] = {**file.subcorpora[label], **entry}
    for one in (settings := settings or {"": entry}).values():
        _arguments(kind, one)
    if not re.fullmatch(r"\w[\w. -]{0,79}", name):
        raise VersestoreError(f"The name {name!r} must do as a file's: letters, digits, dots, spaces and hyphens.")
    return _Experiment(name, kind, settings)


def replay(
    file: PathLike,
    stores: StoreLike | Sequence[StoreLike],
    out: PathLike | None = None,
    *,
    only: Sequence[str] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
) -> dict[str, dict[str, pa.Table]]:
    """Run the experiments of a TOML file, or the published `book` or `slides`, and return each one's tables.

    Each subcorpus comes from the first store with enough data for it, and is skipped if there is none. `only` names
    experiments or subcorpora to run. The folder `out` gets each table as CSV and each plot as SVG.
    """
    experiments = list(_chosen(_read(file), only))
    folder = None if out is None else Path(out).expanduser()
    results = {}
    with ExitStack() as stack:
        given = [stores] if isinstance(stores, str) or not isinstance(stores, Sequence) else stores
        opened = [stack.enter_context(open_store(store)) for store in given]
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
        for experiment in experiments:
            outcomes = dict(_outcomes(experiment, opened, jobs, scheduler))
            if outcomes:
                results[experiment.name] = tables = _joined(outcomes)
                if folder:
                    _write(folder, experiment.name, tables, outcomes, opened)
    if not results:
        raise VersestoreError(f"No experiment of {file} found enough data.")
    return results


def _chosen(experiments: list[_Experiment], only: Sequence[str]) -> Iterator[_Experiment]:
    names = {experiment.name for experiment in experiments}
    labels = {label for experiment in experiments for label in experiment.settings if label}
    if unknown := set(only) - names - labels:
        raise VersestoreError(f"The file has no {min(unknown)!r}. It has: {', '.join(sorted(names) + sorted(labels))}.")
    for experiment in experiments:
        if experiment.name in (names.intersection(only) or names):
            wanted = labels.intersection(only) or experiment.settings
            yield replace(experiment, settings={key: one for key, one in experiment.settings.items() if key in wanted})


def _outcomes(
    experiment: _Experiment, stores: list[Store], jobs: int | None, scheduler: str | None
) -> Iterator[tuple[str, Outcome]]:
    for label, settings in experiment.settings.items():
        title = f"{experiment.name} {label}".strip()
        log.info("Running %s", title)
        reasons = []
        for store in stores:
            try:
                yield label, run_experiment(store, experiment.kind, settings, jobs=jobs, scheduler=scheduler)
                break
            except TooLittleData as error:
                reasons.append(str(error))
        else:
            log.warning("Skipped %s. %s", title, max(reasons, key=len, default=""))


def _joined(outcomes: dict[str, Outcome]) -> dict[str, pa.Table]:
    parts: dict[str, list[pa.Table]] = {}
    for label, outcome in outcomes.items():
        for name, table in outcome.tables.items():
            labelled = table.add_column(0, "subcorpus", pa.repeat(label, table.num_rows)) if label else table
            parts.setdefault(name, []).append(labelled)
    return {name: pa.concat_tables(tables, promote_options="permissive") for name, tables in parts.items()}


def _write(
    folder: Path, name: str, tables: dict[str, pa.Table], outcomes: dict[str, Outcome], stores: list[Store]
) -> None:
    def checked(suffix: str) -> Path:
        path = folder / f"{name}.{suffix}"
        for store in stores:
            store.output_path(path)
        return path

    for table_name, table in tables.items():
        with (
            replacing(checked(f"{table_name}.csv")) as scratch,
            scratch.open("w", encoding="utf-8", newline="") as file,
        ):
            rows = [table.column_names, *(row.values() for row in table.to_pylist())]
            csv.writer(file).writerows(map(inert, row) for row in rows)
    widths, heights = zip(*(outcome.size for outcome in outcomes.values()), strict=True)
    with drawing(max(widths), sum(heights)) as figure:
        panels = figure.subfigures(len(outcomes), 1, height_ratios=heights, squeeze=False)[:, 0]
        for panel, (label, outcome) in zip(panels, outcomes.items(), strict=True):
            outcome.draw(panel)
            panel.suptitle(shorten(label, 60), fontweight="bold")
    save_plot(figure, checked("svg"))
