import pytest
from py3langid.langid import MODEL_FILE, LanguageIdentifier
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from versestore.corpus.intake import languages
from versestore.plugin import cached_buffers, caching
from versestore_plugins.engines import dictionary


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(caching, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    return tmp_path / "cache"


def test_buffers_are_made_once_for_each_name(folder):
    assert cached_buffers("a-1", lambda: [b"one", b""]) == [b"one", b""]
    assert cached_buffers("a-1", pytest.fail) == [b"one", b""]
    assert cached_buffers("a-2", lambda: [b"two"]) == [b"two"]


@pytest.mark.parametrize("kept", [0, 5])
def test_a_file_that_is_cut_short_is_made_again(folder, kept):
    cached_buffers("a", lambda: [b"something"])
    (path,) = folder.iterdir()
    path.write_bytes(path.read_bytes()[:kept])
    assert cached_buffers("a", lambda: [b"something"]) == [b"something"]
    assert cached_buffers("a", pytest.fail) == [b"something"]


def test_a_folder_that_cannot_be_made_is_done_without(folder):
    folder.write_text("in the way")
    assert cached_buffers("a", lambda: [b"one"]) == [b"one"]


def test_a_cached_dictionary_has_just_simplemmas_entries():
    original, cached = DefaultDictionaryFactory().get_dictionary("en"), dictionary.entries("en")
    forms = [*original, *(form[1:] for form in original), *(form[:-1] for form in original), "", "naïvetés\n"]
    assert list(map(cached.get, forms)) == list(map(original.get, forms))


def test_the_cached_identifier_judges_as_py3langid_does():
    original = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    for text in ("the ferry waits for no one", "řeka teče pod mostem", "река течёт под мостом", ""):
        assert languages._identifier().rank(text) == original.rank(text)
