"""A samples-by-features matrix, and the files that it can become."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import PathLike, check_output, replacing
from versestore.runtime.notebook import page
from versestore.runtime.spreadsheet import inert
from versestore.store import Store
from versestore.stylometry.features.annotation import check_layers, readers_of
from versestore.stylometry.features.arrays import Floats
from versestore.stylometry.features.counting import Counts, count
from versestore.stylometry.features.families import Choice
from versestore.stylometry.features.samples import Samples
from versestore.stylometry.features.weighting import Layout, Weights, check_dense, check_weighting, tops_of

if TYPE_CHECKING:
    import pandas as pd

SUFFIXES = (".csv", ".parquet", ".npz", ".txt")
ROW_COLUMNS = ["sample_id", "label", "author"]
BLOCK_CELLS = 10_000_000


@dataclass(frozen=True)
class FeatureMatrix:
    """The weight of each kept feature in each sample."""

    samples: pa.Table
    """A row for each sample."""
    features: pa.Table
    """`name`, `family`, `part` and `feature` for each column: by family, and from the most frequent down."""
    counts: sparse.csr_array
    weights: Weights

    @classmethod
    def of(cls, samples: pa.Table, counts: Counts, choices: Sequence[Choice], weighting: str) -> Self:
        check_weighting(weighting)
        weights = Weights.fit(counts.matrix, Layout.of(counts.features), tops_of(choices), weighting)
        kept = with_names(counts.features.take(weights.columns))
        return cls(samples, kept, counts.matrix[:, weights.columns].tocsc().tocsr(), weights)

    def _repr_html_(self) -> str:
        size = f"{self.samples.num_rows:,} samples by {self.features.num_rows:,} features."
        return page(size, next(iter(self.blocks())))

    def to_scipy(self) -> sparse.csr_array:
        """The weights as a sparse array."""
        return sparse.csr_array(self.weights.weigh(self.counts) if self.weights.mean is None else self.to_numpy())

    def to_numpy(self) -> Floats:
        """The weights as a dense array."""
        check_dense(self.counts)
        return self._dense(slice(None))

    def to_arrow(self) -> pa.Table:
        """A wide table: `sample_id`, `label`, `author`, and a column for each feature."""
        return self._wide(self.samples, self.to_numpy())

    def to_pandas(self) -> "pd.DataFrame":
        """A data frame of the weights, indexed by `sample_id`, `label` and `author`."""
        import pandas as pd

        index = pd.MultiIndex.from_frame(self.samples.select(ROW_COLUMNS).to_pandas())
        return pd.DataFrame(self.to_numpy(), index, self.features["name"].to_pylist())

    def save(self, path: PathLike) -> Path:
        """Write the matrix as .csv, .parquet, .npz (for scipy) or .txt (the frequency table of R's stylo)."""
        target = check_output(check_suffix(path))
        write = {".csv": self._csv, ".parquet": self._parquet, ".npz": self._npz, ".txt": self._stylo}
        with replacing(target) as scratch:
            write[target.suffix.lower()](scratch)
        return target

    def blocks(self) -> Iterator[pa.Table]:
        """The wide table, some rows at a time."""
        for rows in row_blocks(*self.counts.shape):
            yield self._wide(self.samples[rows], self._dense(rows))

    def _dense(self, rows: slice) -> Floats:
        values = self.weights.weigh(self.counts[rows])
        return values if isinstance(values, np.ndarray) else np.asarray(values.toarray("F"))

    def _wide(self, samples: pa.Table, values: Floats) -> pa.Table:
        columns = [*samples.select(ROW_COLUMNS).columns, *np.asfortranarray(values).T]
        return pa.table(columns, [*ROW_COLUMNS, *self.features["name"].to_pylist()])

    def _csv(self, path: Path) -> None:
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerow([*ROW_COLUMNS, *self.features["name"].to_pylist()])
            heads = csv.writer(file, lineterminator="")
            for rows in row_blocks(*self.counts.shape):
                for sample, values in zip(self.samples[rows].to_pylist(), self._dense(rows), strict=True):
                    heads.writerow([inert(sample[name]) for name in ROW_COLUMNS])
                    file.write(f",{_numbers(values, ',')}\r\n")

    def _parquet(self, path: Path) -> None:
        from pyarrow import parquet

        schema = self._wide(self.samples[:0], self._dense(slice(0))).schema
        with parquet.ParquetWriter(path, schema, use_dictionary=False, write_statistics=False) as file:
            for block in self.blocks():
                file.write_table(block)

    def _npz(self, path: Path) -> None:
        values = self.to_scipy()
        names = {"features": self.features["name"], "labels": self.samples["label"], "authors": self.samples["author"]}
        texts: dict[str, Any] = {key: np.array(column.fill_null("").to_pylist(), str) for key, column in names.items()}
        arrays = {"data": values.data, "indices": values.indices, "indptr": values.indptr, "shape": values.shape}
        # The keys of scipy.sparse.save_npz, and the names beside them.
        with path.open("wb") as file:
            np.savez(file, format=b"csr", _is_array=True, **arrays, **texts)

    def _stylo(self, path: Path) -> None:
        """stylo wants features as rows, from the most frequent down, and takes what precedes a _ for the author."""
        classes = [label.rpartition("_") for label in self.samples["label"].to_pylist()]
        labels = distinct([f"{name.replace('_', '-')}_{number}" for name, _, number in classes])
        names, values = self.features["name"].to_pylist(), self.to_numpy()
        with path.open("w", encoding="utf-8", newline="\n") as file:
            print(*map(_r_string, labels), file=file)
            for column in np.argsort(-self.counts.sum(axis=0), kind="stable"):
                print(_r_string(names[column]), _numbers(values[:, column], " "), file=file)


def row_blocks(rows: int, columns: int) -> list[slice]:
    """Divide a matrix into blocks that are small enough to be dense. Even an empty one has a block."""
    step = max(1, BLOCK_CELLS // max(1, columns))
    return [slice(start, start + step) for start in range(0, max(1, rows), step)]


def _numbers(values: Floats, separator: str) -> str:
    """Most cells are zeros, and only the others need formatting."""
    cells = ["0"] * len(values)
    filled = np.flatnonzero(values)
    for place, text in zip(filled.tolist(), pa.array(values[filled]).cast(pa.string()).to_pylist(), strict=True):
        cells[place] = text
    return separator.join(cells)


def _r_string(text: str) -> str:
    return '"' + " ".join(text.split()).replace("\\", "\\\\").replace('"', '\\"') + '"'


def check_suffix(path: PathLike) -> PathLike:
    if Path(path).suffix.lower() not in SUFFIXES:
        raise VersestoreError(f"Cannot tell the format of {path}. End its name in {', '.join(SUFFIXES)} (for stylo).")
    return path


def distinct(names: list[str]) -> list[str]:
    """Names with a number after each repeat. DuckDB takes those that differ only in case for the same."""
    seen: Counter[bytes] = Counter()
    renamed = []
    for name in names:
        key = name.encode().lower()
        seen[key] += 1
        renamed.append(name if seen[key] == 1 else f"{name} #{seen[key]}")
    return renamed


def feature_names(features: pa.Table) -> list[str]:
    """`family:feature`, or `family.part:feature`."""
    columns = features.select(["family", "part", "feature"]).to_pydict().values()
    return [f"{family}{'.' if part else ''}{part}:{feature}" for family, part, feature in zip(*columns, strict=True)]


def with_names(features: pa.Table) -> pa.Table:
    """The features with a distinct `name` for each."""
    return features.add_column(0, "name", pa.array(distinct(feature_names(features)), pa.string()))


def count_samples(store: Store, samples: Samples, choices: Sequence[Choice]) -> Counts:
    """The counts of each family that the choices name, with a row for each sample."""
    families = list({choice.family.name: choice for choice in choices}.values())
    check_layers(store, pc.unique(samples.lines["poem_id"]).to_numpy(), readers_of(families))
    return count(store, samples.lines, families, samples.spans())


def occurring(counts: Counts) -> Counts:
    """Refuse counts of nothing."""
    if not counts.features.num_rows:
        raise VersestoreError("None of these features occurs in the samples.")
    return counts
