"""What calibration and verdicts need from any kind of model."""

from typing import Protocol

from scipy import sparse

from versestore.stylometry.attribution.engine.data import Arrays
from versestore.stylometry.attribution.engine.profiles import Profiles
from versestore.stylometry.features.arrays import Floats, Integers, Mask


class Scorer(Protocol):
    """A fitted model. It gives each author several scores, which calibration mixes into a probability."""

    @property
    def panels(self) -> dict[str, Floats]:
        """For all views together and for each alone, the usual weight of each score; 0 for one that has no say."""

    def scores(self, counts: sparse.csr_array) -> Floats:
        """Texts by authors by scores."""

    def contributions(self, counts: sparse.csr_array, mix: Floats, authors: Integers, rivals: Integers) -> Floats:
        """How far each entry of the counts speaks for its text's author against its rival."""

    def arrays(self) -> Arrays: ...


class Learner(Protocol):
    """Holds training lines, and makes a scorer from all of them or from a part."""

    def scorer(self, hidden: Mask, profiles: Profiles) -> Scorer:
        """A scorer that has not seen the hidden lines. `profiles` has not seen them either."""
