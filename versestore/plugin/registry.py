"""Finds the installed plugins. A broken one is reported and skipped."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pluggy

from versestore.plugin import hooks
from versestore.runtime.errors import VersestoreError

if TYPE_CHECKING:
    import pyarrow as pa

KINDS = {
    "language": "versestore_languages",
    "layer": "versestore_layers",
    "reader": "versestore_readers",
    "tagger": "versestore_taggers",
    "family": "versestore_families",
    "classifier": "versestore_classifiers",
    "sampler": "versestore_samplers",
}

log = logging.getLogger(__name__)


@dataclass
class Registry:
    """Everything that plugins registered, by kind and name."""

    items: dict[str, dict[str, Any]] = field(default_factory=lambda: {kind: {} for kind in KINDS})
    owners: dict[tuple[str, str], str] = field(default_factory=dict)
    broken: dict[str, str] = field(default_factory=dict)

    def register(self, plugin: object, name: str) -> None:
        """Add all that a module or object with hook implementations offers, or nothing if any of it is faulty."""
        manager = pluggy.PluginManager("versestore")
        manager.add_hookspecs(hooks)
        manager.register(plugin, name)
        manager.check_pending()
        offered = {
            (kind, item_name): item
            for kind, hook in KINDS.items()
            for result in getattr(manager.hook, hook)()
            for item_name, item in _by_name(result).items()
        }
        layers = self.items["layer"] | {key[1]: item for key, item in offered.items() if key[0] == "layer"}
        for (kind, item_name), item in offered.items():
            owner = self.owners.get((kind, item_name))
            if owner and not (kind == "language" and self.items[kind][item_name].package is None):
                raise VersestoreError(f"the {kind} {item_name} is registered by {owner} already")
            if kind == "tagger" and (unknown := {*item.requires, *item.provides} - set(layers)):
                raise VersestoreError(f"the tagger {item_name} names an unknown layer, {min(unknown)}")
            for other in layers.values() if kind == "layer" else ():
                if other is not item and (shared := item.clash(other)):
                    raise VersestoreError(f"the layers {item_name} and {other.name} both use the name {shared}")
        for (kind, item_name), item in offered.items():
            self.items[kind][item_name] = item
            self.owners[kind, item_name] = name

    def get(self, kind: str, name: str) -> Any:
        """The item of this name, or an error that lists the installed ones."""
        if name not in self.items[kind]:
            raise VersestoreError(f"There is no {kind} {name!r}. Installed: {', '.join(sorted(self.items[kind]))}.")
        return self.items[kind][name]


def _by_name(offered: Any) -> Mapping[str, Any]:
    if isinstance(offered, Mapping):
        return offered
    return {item.stem if isinstance(item, Path) else item.name: item for item in offered}


_loaded: list[Registry] = []


def registry() -> Registry:
    """The plugins of the `versestore` entry-point group, loaded once."""
    if not _loaded:
        _loaded.append(Registry())  # before the loading, since a plugin may look up layers as it is imported
        _load(_loaded[0])
    return _loaded[0]


def _load(found: Registry) -> None:
    # Built-in plugins go first, so that another plugin's clashing name cannot displace them.
    waiting = sorted(
        entry_points(group="versestore"),
        key=lambda entry: (not entry.module.startswith("versestore_plugins."), entry.name != "layers", entry.name),
    )
    layer_count = -1
    # A plugin may need the layers of a later one, so those that fail get another turn after any new layer.
    while waiting and layer_count < len(found.items["layer"]):
        layer_count, found.broken = len(found.items["layer"]), {}
        for entry in list(waiting):
            try:
                found.register(entry.load(), entry.name)
                waiting.remove(entry)
            except (Exception, SystemExit) as error:
                found.broken[entry.name] = f"{type(error).__name__}: {error}"
    for name, problem in found.broken.items():
        log.warning("Skipping the broken plugin %s: %s", name, problem)


def list_plugins() -> "pa.Table":
    """What is installed, and why anything is unavailable."""
    import pyarrow as pa

    found = registry()
    rows = []
    for (kind, name), owner in sorted(found.owners.items()):
        item, details, problem = found.items[kind][name], None, None
        if kind == "tagger":
            details = f"{', '.join(item.provides)} ({', '.join(item.languages or ['many languages'])})"
            problem = item.unavailable()
        elif kind == "layer":
            details = f"{', '.join(item.columns)} (for each {item.unit})"
        rows.append((kind, name, owner, details, problem is None, problem))
    rows += [("plugin", name, name, None, False, problem) for name, problem in found.broken.items()]
    columns = ("kind", "name", "plugin", "details", "available", "problem")
    return pa.Table.from_pylist([dict(zip(columns, row, strict=True)) for row in rows])
