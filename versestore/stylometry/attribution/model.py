"""A trained model, and its file: a zip archive of JSON and plain arrays, with no pickle."""

import logging
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
from scipy import sparse

from versestore import __version__
from versestore.corpus.curation.reprints import Sketches
from versestore.errors import VersestoreError
from versestore.files import PathLike, check_output, replacing
from versestore.notebook import page
from versestore.stylometry.attribution.engine.data import Arrays, pack, unpack
from versestore.stylometry.attribution.engine.judge import Judge
from versestore.stylometry.attribution.engine.profiles import Profiles
from versestore.stylometry.attribution.methods import Method
from versestore.stylometry.attribution.reading import FamilyRecord, Reading
from versestore.stylometry.attribution.selection import Poem
from versestore.stylometry.features.counting import FEATURE_SCHEMA
from versestore.stylometry.sources import Source

FORMAT = 1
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


@dataclass(frozen=True, repr=False)
class Model:
    """What `train` has learned. Pass it, or the path of its file, to `attribute`."""

    method: Method
    seed: int
    authors: list[str]
    poems: list[Poem]
    reading: Reading
    judge: Judge
    rates: sparse.csr_array
    """Authors by features: occurrences in 100 lines."""
    sketches: Sketches
    notes: list[str]
    version: str = __version__
    path: Path | None = None

    def __repr__(self) -> str:
        return f"<Model {self.method.name}: {len(self.authors)} authors, {len(self.poems)} poems>"

    def _repr_html_(self) -> str:
        return page(repr(self).strip("<>"), self.table, *self.notes)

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
            "format": FORMAT,
            "versestore": self.version,
            "model": self.method.name,
            "seed": self.seed,
            "lang": reading.lang,
            "metre": reading.metre,
            "authors": self.authors,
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
        )
        with replacing(target) as scratch, zipfile.ZipFile(scratch, "w") as archive:
            archive.writestr(zipfile.ZipInfo(_HEADER), msgspec.json.encode(header))
            archive.writestr(zipfile.ZipInfo(_FEATURES), msgspec.json.encode(reading.features.to_pydict()))
            for name, array in (self.judge.arrays() | pack("rates", self.rates) | self.sketches._asdict()).items():
                with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)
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
    method, profiles = (
        Method.restore(header.model, header.classifier, header.seed),
        Profiles.restore(arrays, reading.columns),
    )
    if profiles.uses.shape != (len(header.authors), features.num_rows):
        raise ValueError("the arrays do not fit the header")
    judge = Judge.restore(arrays, method.scorer(arrays, reading.columns, profiles), profiles)
    sketches = Sketches(*(arrays[name] for name in Sketches._fields if name in arrays))  # format 1 has none
    return Model(
        *(method, header.seed, header.authors, header.poems, reading, judge, unpack("rates", arrays), sketches),
        *(header.notes, header.versestore, path),
    )
