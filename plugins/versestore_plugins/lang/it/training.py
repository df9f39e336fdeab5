"""Italian learns from bare verse and from treebanks. spaCy's Italian pipelines are non-commercial, so none teaches."""

from versestore_plugins.engines.training import InflectedTraining

RULES = InflectedTraining(
    treebanks=("it_old-ud-dev",),
    further_treebanks=("it_pud-ud-test",),
    interjections="oh ahi ah deh ohimè oimè ahimè",
    infinitive_endings=("re",),
)
