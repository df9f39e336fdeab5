"""The book's classifier: `SVC(kernel="linear")`, given the products of its samples, which many fits can share."""

from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC

from versestore.stylometry.features.arrays import Floats, Integers, Mask


def fit(gram: Floats, labels: Integers | Mask, cost: float = 1.0) -> Any:
    """An `SVC` that predicts from the products of each new sample with the training samples."""
    return SVC(kernel="precomputed", C=cost).fit(gram, labels)


def leave_one_out(gram: Floats, labels: Integers, trained: Integers) -> Integers:
    """Each sample's label, as predicted from the samples in its row of `trained`, of shape (samples, kept)."""
    with config_context(assume_finite=True, skip_parameter_validation=True):  # the checks cost more than the fits
        fits = (fit(gram[np.ix_(rows, rows)], labels[rows]) for rows in trained)
        return np.concatenate([svc.predict(gram[[tested]][:, trained[tested]]) for tested, svc in enumerate(fits)])


def normal_vectors(values: Floats, labels: Integers) -> Floats:
    """For each label, the normal of the hyperplane that parts it from the rest, pointing to its side."""
    gram = values @ values.T
    machines = [fit(gram, labels == label) for label in np.unique(labels)]
    return np.array([machine.dual_coef_[0] @ values[machine.support_] for machine in machines])
