"""The pluggy hooks. They only register things; the core decides what runs, and in which order."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pluggy

from versestore.runtime.errors import VersestoreError as VersestoreError  # the public API gives it to plugins

hookspec = pluggy.HookspecMarker("versestore")
hookimpl = pluggy.HookimplMarker("versestore")


@hookspec
def versestore_languages() -> Iterable[Any]:
    """Return `Language` objects."""
    raise NotImplementedError


@hookspec
def versestore_layers() -> Iterable[Any]:
    """Return `Layer` objects."""
    raise NotImplementedError


@hookspec
def versestore_readers() -> Iterable[Any]:
    """Return `Reader` objects."""
    raise NotImplementedError


@hookspec
def versestore_taggers() -> Iterable[Any]:
    """Return `Tagger` objects."""
    raise NotImplementedError


@hookspec
def versestore_families() -> Iterable[Path]:
    """Return the paths of feature families: one .sql file each, named after its family."""
    raise NotImplementedError


@hookspec
def versestore_classifiers() -> Mapping[str, Any]:
    """Return a name for each function that makes a scikit-learn classifier."""
    raise NotImplementedError


@hookspec
def versestore_samplers() -> Iterable[Any]:
    """Return `AuditSampler` objects."""
    raise NotImplementedError
