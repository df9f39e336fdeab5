"""Annotate verse, query it in SQL, and find out who wrote it."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Each name is imported on first use, so that a quick command does not pay for the slow ones.
_EXPORTS = {
    "versestore.errors": ["VersestoreError"],
    "versestore.store": ["Store", "open_store"],
    "versestore.queries": ["info", "show", "sql"],
    "versestore.corpus.curation.reprints": ["duplicates"],
    "versestore.corpus.curation.spellings": ["authors", "merge_authors", "suggest_merges", "unmerge_author"],
    "versestore.corpus.curation.editing": ["edit_poems", "remove_poems"],
    "versestore.store.compaction": ["compact"],
    "versestore.annotation.pipeline.conformance": ["check_tagger"],
    "versestore.registry": ["list_plugins"],
    "versestore.corpus.intake.ingest": ["ingest"],
    "versestore.corpus.intake.outcome": ["Ingested"],
    "versestore.corpus.intake.fetching": ["fetch", "list_corpora"],
    "versestore.corpus.exporting.export": ["export"],
    "versestore.annotation.pipeline.annotate": ["annotate"],
    "versestore.annotation.retraining.retrain": ["retrain"],
    "versestore.stylometry.features.samples": ["Samples", "Sampling", "draw_samples"],
    "versestore.stylometry.features.matrix": ["FeatureMatrix"],
    "versestore.stylometry.features.catalogue": ["list_families"],
    "versestore.stylometry.features.saved": [
        "add_family",
        "drop_saved",
        "export_features",
        "feature_matrix",
        "list_saved",
        "save_matrix",
        "save_samples",
    ],
    "versestore.stylometry.features.refresh": ["refresh_features"],
    "versestore.stylometry.features.tracing": ["trace_feature"],
    "versestore.stylometry.experiments.draws": ["Draws"],
    "versestore.stylometry.experiments.outcome": ["Outcome"],
    "versestore.stylometry.experiments.overview": ["birth_periods", "subcorpus"],
    "versestore.stylometry.experiments.book": ["cross_validate"],
    "versestore.stylometry.experiments.importance": ["feature_importance"],
    "versestore.stylometry.experiments.sweeps": ["sweep_types", "transfer"],
    "versestore.stylometry.experiments.comparison": ["compare_features", "voting_ensemble"],
    "versestore.stylometry.experiments.passages": ["classify_passages"],
    "versestore.stylometry.experiments.plans": ["replay", "run_experiment", "save_experiment"],
    "versestore.audit.sampling": ["audit_sample", "audit_sheet", "list_audits"],
    "versestore.audit.importing": ["audit_import"],
    "versestore.audit.report": ["audit_agreement", "audit_errors", "audit_report"],
    "versestore.audit.comparing": ["audit_compare"],
    "versestore.audit.cost": ["audit_cost"],
    "versestore.annotation.corrections.editing": ["correct", "list_corrections", "undo_corrections"],
    "versestore.stylometry.attribution.training": ["train"],
    "versestore.stylometry.attribution.model": ["Model", "load_model"],
    "versestore.stylometry.attribution.verdicts": ["attribute", "verify"],
    "versestore.report.running": ["make_report", "run"],
    "versestore.report.study": ["Study"],
    "versestore.stylometry.attribution.evidence": ["explain"],
    "versestore.stylometry.attribution.rolling": ["rolling"],
    "versestore.stylometry.attribution.validation": ["evaluate"],
    "versestore.stylometry.exploring.trees": ["consensus_tree", "dendrogram"],
    "versestore.stylometry.exploring.contrasts": ["pca", "zeta"],
    "versestore.stylometry.attribution.engine.estimators": ["BookSVM", "BurrowsDelta", "CosineDelta", "ViewEnsemble"],
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'versestore' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
