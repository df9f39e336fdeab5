"""`SVC(kernel="linear", C=1)` on a Gram matrix that many fits share.

SVC spends nine tenths of a small fit on checking its input, so this calls the libsvm binding beneath it.
"""

import numpy as np
from sklearn.svm import _libsvm

from versestore.stylometry.features.ranges import Integers
from versestore.stylometry.features.weighting import Floats


def classify(gram: Floats, labels: Integers, test: Floats) -> Integers:
    """Fit on a Gram matrix, and predict from the products of each test sample with the training samples."""
    _libsvm.set_verbosity_wrap(0)
    model = _libsvm.fit(gram, labels.astype(np.float64), kernel="precomputed", C=1.0)[:7]
    predicted: Integers = _libsvm.predict(test, *model, kernel="precomputed").astype(np.int64)
    return predicted


def leave_one_out(gram: Floats, labels: Integers, folds: Integers) -> Integers:
    """Each sample's label as predicted from the samples of its fold."""
    return np.concatenate(
        [
            classify(gram.take(fold, 0).take(fold, 1), labels[fold], gram[tested, fold][None])
            for tested, fold in enumerate(folds)
        ]
    )


def normal_vectors(values: Floats, labels: Integers) -> Floats:
    """For each label, the normal of the hyperplane that parts it from the rest, pointing to its side."""
    _libsvm.set_verbosity_wrap(0)
    gram, normals = values @ values.T, []
    for label in np.unique(labels):
        support, _, _, coefficients, *_ = _libsvm.fit(
            gram, (labels == label).astype(float), kernel="precomputed", C=1.0
        )
        normals.append(-coefficients[0] @ values[support])  # libsvm's normal points to the lower class
    return np.array(normals)
