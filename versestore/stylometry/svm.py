"""The book's classifier: `SVC(kernel="linear")`, given the products of its samples, which many fits can share."""

import warnings
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC

from versestore.stylometry.features.arrays import Floats, Integers, Mask

# Past these, one fit for all folds is slower than a fit for each.
MOST_SAMPLES_TOGETHER = 15
MOST_ROWS_TOGETHER = 3000


def fit(gram: Floats, labels: Integers | Mask, cost: float = 1.0) -> Any:
    """An `SVC` that predicts from the products of each new sample with the training samples."""
    return SVC(kernel="precomputed", C=cost).fit(gram, labels)


def leave_one_out(gram: Floats, labels: Integers, dropped: Integers) -> Integers:
    """Each sample's label, as predicted without the sample of each label that `dropped` names for it.

    An SVC is a vote among machines for pairs of classes, and spends most of a small fit on checking its input.
    So "an author less this sample" is made a class, and one fit gives the machines of every fold.
    """
    each = len(labels) // dropped.shape[1]
    together = 4 <= each <= MOST_SAMPLES_TOGETHER and len(labels) * each <= MOST_ROWS_TOGETHER
    one, other = np.triu_indices(dropped.shape[1], 1)
    votes = np.zeros(dropped.shape, int)
    for tested in np.array_split(np.arange(len(labels)), 1 if together else len(labels)):
        absent = np.unique(dropped[tested])
        classes, rows = np.nonzero((labels == labels[absent, None]) & (np.arange(len(labels)) != absent[:, None]))
        with config_context(assume_finite=True, skip_parameter_validation=True), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The number of unique classes")
            machines = fit(gram.take(rows, 0).take(rows, 1), classes).set_params(decision_function_shape="ovo")
            margins = machines.decision_function(gram[tested].take(rows, 1))
        margins = -margins[:, None] if margins.ndim == 1 else margins  # with two classes, SVC turns the sign
        first, second = (np.searchsorted(absent, dropped[tested][:, side]) for side in (one, other))
        pairs = first * (2 * len(absent) - first - 1) // 2 + second - first - 1
        np.add.at(votes, (tested[:, None], np.where(np.take_along_axis(margins, pairs, 1) > 0, one, other)), 1)
    predicted: Integers = votes.argmax(axis=1)
    return predicted


def normal_vectors(values: Floats, labels: Integers) -> Floats:
    """For each label, the normal of the hyperplane that parts it from the rest, pointing to its side."""
    gram = values @ values.T
    machines = [fit(gram, labels == label) for label in np.unique(labels)]
    return np.array([machine.dual_coef_[0] @ values[machine.support_] for machine in machines])
