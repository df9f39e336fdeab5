"""The models that `--model` can name, and their settings as JSON."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any, Self

from versestore.plugin.registry import registry
from versestore.runtime.errors import VersestoreError
from versestore.stylometry.attribution.matrices import Arrays, Columns, Lines, unpack
from versestore.stylometry.attribution.scores import Learner, RidgeLearner, RidgeScorer, Scorer
from versestore.stylometry.features.arrays import Integers

DEFAULT_MODEL = "ensemble"
_ESTIMATORS = "versestore.stylometry.attribution.estimators"
_BUILT_IN = {"svm": "BookSVM", "delta": "BurrowsDelta", "cosine-delta": "CosineDelta"}
# The only classes that a model file may name. None of them reads or writes a file, or builds what its settings name.
_SAFE = {
    name: f"{module}.{name}"
    for module, names in {
        _ESTIMATORS: " ".join(_BUILT_IN.values()),
        "sklearn.linear_model": "LogisticRegression RidgeClassifier SGDClassifier Perceptron",
        "sklearn.svm": "SVC LinearSVC NuSVC",
        "sklearn.neighbors": "KNeighborsClassifier NearestCentroid",
        "sklearn.naive_bayes": "GaussianNB BernoulliNB",
        "sklearn.discriminant_analysis": "LinearDiscriminantAnalysis",
        "sklearn.tree": "DecisionTreeClassifier",
        "sklearn.ensemble": "RandomForestClassifier ExtraTreesClassifier",
        "sklearn.neural_network": "MLPClassifier",
        "sklearn.pipeline": "Pipeline",
        "sklearn.preprocessing": "StandardScaler MinMaxScaler Normalizer",
        "sklearn.decomposition": "PCA TruncatedSVD",
    }.items()
    for name in names.split()
}
# A folder of pickles, processes to start, and text to print.
_NEVER_RESTORED = ("memory", "n_jobs", "verbose")

USUAL_FEATURES = (
    "word_stems:40000,word_pieces:60000,word_pairs:40000,lemma:30000,delexicalised:15000,line_frames:3000,"
    "spellings:30000,mark_pairs:10000,line_shapes:3000,line_joins:8000,capitals:100,marks:100,stanza_ends:100,"
    "line_forms:2000,rhythm_deviations:500,word_rhythms:3000,pauses:1000,sounds:200,"
    "rhyme_scheme:1000,rhyme_length:500,rhyme_pos:500,rhyme_sounds:3000,"
    "foot_patterns:200,word_ends:500,elisions:500,accent_clashes:200,cadences:300"
)
BOOK_FEATURES = "versification,lemma:500"
DELTA_FEATURES = "word:500"


@dataclass(frozen=True)
class Method:
    """A kind of model: the default one, or a scikit-learn classifier."""

    name: str
    classifier: Any = None

    @classmethod
    def named(cls, model: Any, seed: int = 0) -> Self:
        """From a built-in or plugin's name, the import path of a scikit-learn classifier, or such a classifier."""
        if isinstance(model, str) and model == DEFAULT_MODEL:
            return cls(model)
        from sklearn.base import BaseEstimator, clone, is_classifier

        classifier = _make(model) if isinstance(model, str) else model
        if not isinstance(classifier, BaseEstimator) or not is_classifier(classifier):
            raise VersestoreError(f"{model!r} is not a scikit-learn classifier.")
        if type(classifier).__module__ == _ESTIMATORS and type(classifier).__name__ == "ViewEnsemble":
            return cls(DEFAULT_MODEL)
        # A saved model is fitted again when it is loaded, and must come out the same.
        unseeded = [key for key, value in classifier.get_params().items() if key.endswith("random_state") and not value]
        seeded = clone(classifier).set_params(**dict.fromkeys(unseeded, seed % 2**32))
        return cls(model if isinstance(model, str) else type(model).__name__, seeded)

    @property
    def features(self) -> str:
        """What it reads unless it is told otherwise."""
        if self.classifier is None:
            return USUAL_FEATURES
        return DELTA_FEATURES if type(self.classifier).__name__.endswith("Delta") else BOOK_FEATURES

    def learner(self, lines: Lines, folds: Integers, columns: Columns, sample_lines: int) -> Learner:
        if self.classifier is None:
            return RidgeLearner(lines, folds, columns)
        from versestore.stylometry.attribution.classic import ClassicLearner

        return ClassicLearner(lines, columns, self.classifier, sample_lines)

    def scorer(self, arrays: Arrays, columns: Columns, authors: int) -> Scorer:
        """The scorer that a model file holds."""
        if self.classifier is None:
            return RidgeScorer.restore(arrays, columns)
        from versestore.stylometry.attribution.classic import ClassicScorer

        # It is fitted again on the saved samples: a fitted classifier could be saved only as a pickle.
        return ClassicScorer(self.classifier, columns, unpack("samples", arrays), arrays["sample_authors"], authors)

    def settings(self) -> Any:
        """The classifier as JSON, or None if its name says all."""
        if self.classifier is None or self.name in _BUILT_IN or self.name in registry().items["classifier"]:
            return None
        return _to_json(self.classifier)

    @classmethod
    def restore(cls, name: str, settings: Any, seed: int) -> Self:
        if settings is not None:
            return cls(name, _from_json(settings))
        if name not in (DEFAULT_MODEL, *_BUILT_IN, *registry().items["classifier"]):
            raise VersestoreError(f"It needs the classifier {name!r}, which no installed plugin registers.")
        return cls.named(name, seed)


def _make(name: str) -> Any:
    plugins = {} if name in _BUILT_IN else registry().items["classifier"]
    if name in plugins:
        return plugins[name]()
    if name not in _BUILT_IN and not name.startswith("sklearn."):
        names = ", ".join([DEFAULT_MODEL, *_BUILT_IN, *plugins])
        raise VersestoreError(
            f"There is no model {name!r}. Models: {names}, or a path such as sklearn.linear_model.LogisticRegression."
        )
    try:
        return _estimator_class(f"{_ESTIMATORS}.{_BUILT_IN[name]}" if name in _BUILT_IN else name)()
    except TypeError:
        raise VersestoreError(f"{name} needs arguments. Make it in Python, and pass it as the model.") from None


def _safe_path(path: str) -> str:
    """Where a class is that a model file may name. Its last part counts, as classes move between modules."""
    if (found := _SAFE.get(path.rpartition(".")[2])) is None or found.split(".")[0] != path.split(".")[0]:
        raise VersestoreError(
            f"A model file cannot hold {path}, as only these are known to be safe to load: {', '.join(_SAFE)}. "
            "Register the classifier through the versestore_classifiers hook and give its name, or use the model "
            "without saving it."
        )
    return found


def _estimator_class(path: str) -> Any:
    from sklearn.base import BaseEstimator

    module, _, name = path.rpartition(".")
    try:
        found = getattr(import_module(module), name)
    except (ImportError, AttributeError):
        found = None
    if not (isinstance(found, type) and issubclass(found, BaseEstimator)):
        raise VersestoreError(f"{path} is not an estimator of scikit-learn.")
    return found


def _to_json(value: Any) -> Any:
    if hasattr(value, "tolist") and not isinstance(value, type):
        value = value.tolist()
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return {"float": repr(value)}  # JSON has no infinity
    if isinstance(value, list | tuple):
        return {"list" if isinstance(value, list) else "tuple": [_to_json(item) for item in value]}
    if isinstance(value, dict):
        return {"dict": [[_to_json(key), _to_json(item)] for key, item in value.items()]}
    kind = type(value)
    if hasattr(kind, "get_params"):
        path = _safe_path(f"{kind.__module__}.{kind.__name__}")
        return {"class": path, "settings": {key: _to_json(item) for key, item in value.get_params(deep=False).items()}}
    raise VersestoreError(
        f"A model with {getattr(value, '__name__', kind.__name__)} in it could be saved only as a pickle. Register the "
        "classifier through the versestore_classifiers hook and give its name, or use the model without saving it."
    )


def _from_json(value: Any) -> Any:
    match value:
        case {"float": text}:
            return float(text)
        case {"list": items}:
            return [_from_json(item) for item in items]
        case {"tuple": items}:
            return tuple(_from_json(item) for item in items)
        case {"dict": pairs}:
            return {_from_json(key): _from_json(item) for key, item in pairs}
        case {"class": path, "settings": settings}:
            kept = {key: _from_json(item) for key, item in settings.items() if key not in _NEVER_RESTORED}
            return _estimator_class(_safe_path(path))(**kept)
    return value
