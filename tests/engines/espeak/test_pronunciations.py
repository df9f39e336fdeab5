import pytest
from openpyxl import Workbook

import versestore
from versestore.plugin import VersestoreError
from versestore_plugins.engines.espeak.pronunciations import read_pronunciations


@pytest.fixture
def read(tmp_path):
    def run(text, lang="en", encoding="utf-8"):
        (tmp_path / "list.csv").write_bytes(text.encode(encoding))
        return read_pronunciations(tmp_path / "list.csv", lang)

    return run


@pytest.mark.parametrize("value", ["01", "x/", "xX", "-+", "as-PECT", "/æˈspɛkt/", "[æ'spɛkt]", "æ s p ˈɛ k t,"])
def test_every_notation_gives_the_same_word(read, value):
    assert read(f"Aspect,{value}") == {"aspect": "æ s p ˈˈɛ k t"}


def test_respellings_and_weak_words(read):
    assert read("luve love\nthou 0\nwynde /waɪnd/") == {"luve": "l ˈʌ v", "thou": "ð ˌˌaʊ", "wynde": "w aɪ n d"}


CLEAN = "Cäsar,01\ngeh’n,gehen\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN, "utf-16"),
        (CLEAN, "cp1252"),
        ("CÄSAR ; 01 ;\r\n;;\r\ngeh'n;gehen;", "utf-8"),
        ("# names\nCäsar = 01  # as in the old plays, mostly\n\ngeh'n: gehen", "utf-8"),
        ('My list\nNote\tStress\tWord\tIPA\nname\t"01"\tCäsar\n\t\tgeh\'n\tgehen', "utf-8"),
        ("word,stress,lang\nCäsar,01,de\ngeh'n,gehen,\naspect,01,en", "utf-8"),
    ],
)
def test_a_list_reads_the_same_however_it_is_saved(read, text, encoding):
    assert read(text, "de", encoding) == read(CLEAN, "de")


def test_a_workbook(read, tmp_path):
    book = Workbook()
    book.active.append(["record", 10])
    book.save(tmp_path / "list.xlsx")
    assert read_pronunciations(tmp_path / "list.xlsx", "en") == read("record 10")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("aspect 1", "leading 0"),
        ("word,ipa\n", "no words"),
        ("**aspect** 01", "Expected one word"),
        ("aspect", "Expected one word"),
        ("aspect 01\naspect 10", "line 2.*Line 1"),
        ("aspect /æspɛkt/", "stressed syllable"),
        ("aspect,/?sp?kt/", "UTF-8"),
        ("aspect 0.1", "neither"),
        ("aspect 01 a note", "comment"),
    ],
)
def test_a_mistake_is_named(read, text, cause):
    with pytest.raises(VersestoreError, match=f"list.csv.*{cause}"):
        read(text)


@pytest.mark.parametrize(
    ("lang", "line", "entries", "stress"),
    [
        ("en", "The window of the house is open wide", "window 01\nhouse 0\nof 1", "0011000101"),
        ("es", "la cometa de Pedro sube sola", "cometa 100\nde 1\nsube 00", "01001100010"),
        ("it", "ancora", "ancora 100", "100"),
    ],
)
def test_the_list_wins_in_scansion_and_outlives_its_file(make_store, tmp_path, lang, line, entries, stress):
    store, listed = make_store(line, lang=lang), tmp_path / "list.txt"

    def scanned():
        return versestore.sql(store, "SELECT stress FROM lines")["stress"][0].as_py()

    before = scanned()
    listed.write_text(entries)
    versestore.annotate(store, pronunciations=listed)
    listed.unlink()
    versestore.annotate(store)
    assert before != scanned() == stress
    versestore.annotate(store, settings={"espeak.pronunciations": ""})
    assert scanned() == before
