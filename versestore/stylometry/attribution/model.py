"""A trained model, and its file: a zip archive of JSON and plain arrays, with no pickle."""

import io
import logging
import zipfile
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
from scipy import sparse

from versestore import __version__
from versestore.corpus.curation.reprints import Sketches
from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import PathLike, check_output, replacing
from versestore.runtime.notebook import page
from versestore.stylometry.attribution.cohort import Cohort
from versestore.stylometry.attribution.habits import TRAITS, spelt_alike
from versestore.stylometry.attribution.judge import Judge, Verifier
from versestore.stylometry.attribution.matrices import ALL_VIEWS, Arrays, pack, under, unpack
from versestore.stylometry.attribution.methods import DEFAULT_MODEL, Method
from versestore.stylometry.attribution.reading import FamilyRecord, Reading, Texts, Vocabulary
from versestore.stylometry.attribution.scores import KINDS, RidgeScorer
from versestore.stylometry.attribution.selection import Poem
from versestore.stylometry.attribution.weights import Softmax, Weights
from versestore.stylometry.features.counting import FEATURE_SCHEMA
from versestore.stylometry.sources import Source

FORMAT = 3
MOST_BYTES = 4 * 2**30
_HEADER, _FEATURES, _TESTED = "model.json", "features.json", "tested.json"

log = logging.getLogger(__name__)


class _Header(msgspec.Struct):
    format: int
    versestore: str
    model: str
    classifier: Any
    seed: int
    lang: str
    kind: str
    metre: str | None
    authors: list[str]
    families: list[FamilyRecord]
    taggers: dict[str, Source]
    retagged: bool
    notes: list[str]
    poems: list[Poem]
    impostors: list[str] = []
    spelling_keys: dict[str, str] = {}
    choices: dict[str, Softmax] = {}
    weights: Weights | None = None
    closed_set: bool = False
    tested: list[FamilyRecord] | None = None


@dataclass(frozen=True, repr=False)
class Model:
    """What `train` has learned. Pass it, or the path of its file, to `attribute`."""

    method: Method
    seed: int
    authors: list[str]
    poems: list[Poem]
    reading: Reading
    arrays: Arrays
    """The fitted judge, as the file holds it."""
    rates: sparse.csr_array
    """Authors by features: occurrences in 100 lines. With one candidate, the second row is of other hands."""
    sketches: Sketches
    notes: list[str]
    impostors: list[str]
    """The other hands that stood for a stranger."""
    spelling_keys: dict[str, str]
    """Of some of its words. They show whether the language's spelling rules have changed."""
    choices: dict[str, Softmax]
    weights: Weights | None
    """None before format 3."""
    closed_set: bool
    format: int = FORMAT
    version: str = __version__
    path: Path | None = None

    def __repr__(self) -> str:
        return f"<Model {self.method.name}: {len(self.authors)} authors, {len(self.poems)} poems>"

    def _repr_html_(self) -> str:
        return page(repr(self).strip("<>"), self.table, *self.notes)

    @cached_property
    def judge(self) -> Judge:
        """Always made from the arrays, so that a model judges alike before and after it is saved."""
        arrays, reading, present = self.arrays, self.reading, np.ones(len(self.authors), bool)
        chooser, verifier = None, None
        if reading.chosen.families:  # format 2 has none for one candidate
            method = self.method if len(present) > 1 else Method(DEFAULT_MODEL)
            chooser = method.scorer(arrays, reading.chosen.columns, len(present))
        if self.weights and spelt_alike(self.spelling_keys, reading.lang):
            scorer = RidgeScorer.restore(own, reading.tested.columns) if (own := under("tested", arrays)) else chooser
            if not isinstance(scorer, RidgeScorer):
                raise ValueError("the arrays do not fit the header")
            verifier = Verifier(scorer, Cohort(**under("cohort", arrays)), self.weights)
        return Judge(chooser, self.choices, verifier, present, self.closed_set)

    @property
    def table(self) -> pa.Table:
        """The poems and lines of each candidate."""
        poems = pa.Table.from_pylist([poem._asdict() for poem in self.poems])
        sizes = poems.group_by("author").aggregate([("poem_id", "count"), ("lines", "sum")])
        return sizes.rename_columns(["author", "poems", "lines"]).sort_by("author")

    @property
    def summary(self) -> dict[str, Any]:
        """The model's settings, features, taggers and training poems, as plain values."""
        reading, columns = self.reading, self.reading.chosen.columns
        sizes = np.bincount(columns.family[~columns.rest], minlength=len(columns.families)).tolist()
        return {
            "format": self.format,
            "versestore": self.version,
            "model": self.method.name,
            "seed": self.seed,
            "lang": reading.lang,
            "metre": reading.metre,
            "authors": self.authors,
            "closed_set": self.closed_set,
            "impostors": self.impostors,
            "features": dict(zip(columns.families, sizes, strict=True)),
            "taggers": {layer: str(source) for layer, source in reading.taggers.items()},
            "notes": self.notes,
            "poems": [poem.source_id for poem in self.poems],
        }

    def save(self, path: PathLike) -> Path:
        """Write the model as one file. The same model gives the same bytes."""
        reading, method, target = self.reading, self.method, check_output(path)
        header = _Header(
            *(FORMAT, self.version, method.name, method.settings(), self.seed, reading.lang, reading.kind),
            *(reading.metre, self.authors, reading.chosen.families, reading.taggers, reading.retagged, self.notes),
            *(self.poems, self.impostors, self.spelling_keys, self.choices, self.weights, self.closed_set),
            None if reading.tested is reading.chosen else reading.tested.families,
        )
        members = {
            _HEADER: msgspec.json.encode(header),
            _FEATURES: msgspec.json.encode(reading.chosen.features.to_pydict()),
        }
        if header.tested is not None:
            members[_TESTED] = msgspec.json.encode(reading.tested.features.to_pydict())
        for name, array in (self.arrays | pack("rates", self.rates) | self.sketches._asdict()).items():
            np.save(file := io.BytesIO(), array, allow_pickle=False)
            members[f"{name}.npy"] = file.getvalue()
        with replacing(target) as scratch, zipfile.ZipFile(scratch, "w") as archive:
            for name, content in members.items():
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
        return target


ModelLike = Model | PathLike


def load_model(model: ModelLike) -> Model:
    """Read a model file. Nothing in it is run. A `Model` is passed through."""
    if isinstance(model, Model):
        return model
    path = Path(model).expanduser()
    if not path.is_file():
        raise VersestoreError(f"There is no model at {path}. Check the path, or make one with `versestore train`.")
    try:
        with zipfile.ZipFile(path) as archive:
            return _read(archive, path)
    except (
        zipfile.BadZipFile,
        zlib.error,
        msgspec.DecodeError,
        LookupError,
        ValueError,
        TypeError,
        EOFError,
        MemoryError,
    ) as error:
        log.debug("Reading %s", path, exc_info=error)
        raise VersestoreError(f"{path} is not a versestore model, or it is damaged.") from None


def _read(archive: zipfile.ZipFile, path: Path) -> Model:
    if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
        raise VersestoreError(f"{path} unpacks to more than the {MOST_BYTES // 2**30} GB that a model may have.")
    fields = msgspec.json.decode(archive.read(_HEADER))
    if fields["format"] > FORMAT:
        raise VersestoreError(
            f"{path} has format {fields['format']}, and this versestore reads up to {FORMAT}. Upgrade versestore."
        )
    header = msgspec.convert(fields, _Header, str_keys=True)

    def vocabulary(families: list[FamilyRecord], name: str) -> Vocabulary:
        return Vocabulary(families, pa.Table.from_pydict(msgspec.json.decode(archive.read(name)), FEATURE_SCHEMA))

    chosen = vocabulary(header.families, _FEATURES)
    tested = chosen if header.tested is None else vocabulary(header.tested, _TESTED)
    arrays: Arrays = {}
    for name in archive.namelist():
        if name.endswith(".npy"):
            with archive.open(name) as member:
                arrays[name.removesuffix(".npy")] = np.lib.format.read_array(member, allow_pickle=False)
    reading = Reading(header.lang, header.kind, header.metre, header.taggers, header.retagged, chosen, tested)
    try:
        method = Method.restore(header.model, header.classifier, header.seed)
    except VersestoreError as error:
        raise VersestoreError(f"Cannot load {path}. {error}") from None
    sketches = Sketches(*(arrays[name] for name in Sketches._fields if name in arrays))  # format 1 has none
    choices = header.choices or _older_choices(arrays, chosen.columns.views, method)
    model = Model(
        *(method, header.seed, header.authors, header.poems, reading, arrays, unpack("rates", arrays), sketches),
        *(header.notes, header.impostors, header.spelling_keys, choices, header.weights, header.closed_set),
        *(header.format, header.versestore, path),
    )
    # Judging an empty text tries every array against the header.
    empty = [
        sparse.csr_array((1, size), dtype=np.float32) for size in (len(chosen.columns), len(tested.columns), TRAITS)
    ]
    found = model.judge.weigh(Texts(pa.table({}), *empty), [np.zeros(1, int)]).probabilities[ALL_VIEWS]
    if found.shape[1] != len(header.authors) or model.rates.shape[1] != len(chosen.columns):
        raise ValueError("the arrays do not fit the header")
    return model


def _older_choices(arrays: Arrays, views: list[str], method: Method) -> dict[str, Softmax]:
    """Formats 1 and 2 hold each softmax as one array: its power, longest and doubt, and then the weights."""
    names = [[view] for view in (ALL_VIEWS, *views)]
    if method.classifier is None:
        joint, *others = ([f"{kind} {view}" for view in views] for kind in KINDS)
        names = [joint, *([name] for kind in others for name in kind), ["scarcity"]]
    saved = {view: arrays[name].tolist() for view in (ALL_VIEWS, *views) if (name := f"calibration.{view}") in arrays}
    return {
        view: Softmax(
            {name: weight for own, weight in zip(names, values[3:], strict=False) for name in own}, *values[:3]
        )
        for view, values in saved.items()
    }
