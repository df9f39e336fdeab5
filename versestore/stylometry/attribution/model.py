"""A trained model, and its file: a zip archive of JSON and plain arrays, with no pickle."""

import io
import logging
import zipfile
import zlib
from dataclasses import dataclass, replace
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
from versestore.stylometry.attribution.engine.choice import Chooser
from versestore.stylometry.attribution.engine.data import Arrays, pack, unpack
from versestore.stylometry.attribution.engine.profiles import Profiles
from versestore.stylometry.attribution.judge import Judge
from versestore.stylometry.attribution.methods import Method
from versestore.stylometry.attribution.reading import FamilyRecord, Reading
from versestore.stylometry.attribution.selection import Poem
from versestore.stylometry.attribution.strangers.wording import fingerprint
from versestore.stylometry.features.counting import FEATURE_SCHEMA
from versestore.stylometry.sources import Source

FORMAT = 2
MOST_BYTES = 4 * 2**30
_HEADER, _FEATURES = "model.json", "features.json"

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
    probe: list[str] = []
    fingerprint: str | None = None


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
    """Authors by features: occurrences in 100 lines."""
    sketches: Sketches
    notes: list[str]
    impostors: list[str]
    """The other hands that stood for a stranger."""
    probe: list[str]
    """Some of its words, whose keys show whether the language's spelling rules have changed."""
    fingerprint: str | None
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
        chooser, columns = None, self.reading.columns
        if len(self.authors) > 1:
            profiles = Profiles.restore(self.arrays, columns)
            chooser = Chooser(self.method.scorer(self.arrays, columns, profiles), profiles)
        judge = Judge.restore(self.arrays, chooser)
        return (
            judge if self.fingerprint == fingerprint(self.probe, self.reading.lang) else replace(judge, verifier=None)
        )

    @property
    def table(self) -> pa.Table:
        """The poems and lines of each candidate."""
        poems = pa.Table.from_pylist([poem._asdict() for poem in self.poems])
        sizes = poems.group_by("author").aggregate([("poem_id", "count"), ("lines", "sum")])
        return sizes.rename_columns(["author", "poems", "lines"]).sort_by("author")

    @property
    def summary(self) -> dict[str, Any]:
        """The model's settings, features, taggers and training poems, as plain values."""
        reading = self.reading
        sizes = np.bincount(reading.columns.family, minlength=len(reading.families)).tolist()
        return {
            "format": self.format,
            "versestore": self.version,
            "model": self.method.name,
            "seed": self.seed,
            "lang": reading.lang,
            "metre": reading.metre,
            "authors": self.authors,
            "impostors": self.impostors,
            "features": {record.name: size for record, size in zip(reading.families, sizes, strict=True)},
            "taggers": {layer: str(source) for layer, source in reading.taggers.items()},
            "notes": self.notes,
            "poems": [poem.source_id for poem in self.poems],
        }

    def save(self, path: PathLike) -> Path:
        """Write the model as one file. The same model gives the same bytes."""
        reading, method, target = self.reading, self.method, check_output(path)
        header = _Header(
            *(FORMAT, self.version, method.name, method.settings(), self.seed, reading.lang, reading.kind),
            *(reading.metre, self.authors, reading.families, reading.taggers, reading.retagged, self.notes, self.poems),
            *(self.impostors, self.probe, self.fingerprint),
        )
        members = {_HEADER: msgspec.json.encode(header), _FEATURES: msgspec.json.encode(reading.features.to_pydict())}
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
    header = msgspec.convert(fields, _Header)
    features = pa.Table.from_pydict(msgspec.json.decode(archive.read(_FEATURES)), FEATURE_SCHEMA)
    arrays: Arrays = {}
    for name in archive.namelist():
        if name.endswith(".npy"):
            with archive.open(name) as member:
                arrays[name.removesuffix(".npy")] = np.lib.format.read_array(member, allow_pickle=False)
    reading = Reading(
        header.lang, header.kind, header.metre, header.families, header.taggers, header.retagged, features
    )
    try:
        method = Method.restore(header.model, header.classifier, header.seed)
    except VersestoreError as error:
        raise VersestoreError(f"Cannot load {path}. {error}") from None
    sketches = Sketches(*(arrays[name] for name in Sketches._fields if name in arrays))  # format 1 has none
    model = Model(
        *(method, header.seed, header.authors, header.poems, reading, arrays, unpack("rates", arrays), sketches),
        *(header.notes, header.impostors, header.probe, header.fingerprint, header.format, header.versestore, path),
    )
    chooser, shape = model.judge.chooser, (len(header.authors), features.num_rows)
    if model.rates.shape != shape or (chooser and chooser.profiles.uses.shape != shape):
        raise ValueError("the arrays do not fit the header")
    return model
