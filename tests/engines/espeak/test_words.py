from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from versestore.plugin import APOSTROPHES, languages_with
from versestore_plugins.engines.espeak import EspeakTagger, words
from versestore_plugins.engines.espeak.words import pronounce
from versestore_plugins.sounds.phonemes import Syllable, is_nucleus, syllables, unmarked


def said(word, lang):
    return pronounce([word], lang)[0]


def pattern(word, lang):
    return "".join("01"[syllable.stress == 1] for syllable in syllables(said(word, lang)))


def cases(table):
    return [(lang, *item.split("=")) for lang, items in table.items() for item in items.split()]


PHONEMES = {
    "en": "th'=ð heav'n=hˈɛvn lov'd=lˈʌvd belovèd=bɪlˈʌvɪd o'er=ˈɔːɹ th'other=ðˈʌðəɹ mak'st=mˈeɪkst bless'd=blˈɛst "
    "flatt'ring=flˈætɹɪŋ pow'r=pˈaʊɹ horse's=hˈɔːɹsɪz cat's=kˈæts 't=t hast=hˈæst button=bˈʌtən a=ə",
    "de": "durch=dˈʊrç Turm=tˈʊrm Gnade=ɡnˈaːdə ew'gen=ˈeːvɡən bleibet=blˈaɪbət 's=s Bäum'=bˈɔʏm g'nug=ɡnˈuːk",
    "cs": "v=v k=k a=ˈa ó=ˈoː vlk=vˈl̩k rty=rtˈi když=ɡdˈiʃ krev=krˈef jej=jˈej sedm=sˈedm̩ moh’=mˈox",
    "es": "veía=beˈia oía=oˈia aúna=aˈuna ruido=rwˈiðo süave=suˈaβe llueve=ʎwˈeβe aire=ˈaɪɾe vi=bˈi",
}
PATTERNS = {
    "en": "fire=1 hour=1 flower=10 power=10 opening=100 higher=10 idea=010 rattling=10 whate'er=01 wherein=01 "
    "forbear=01 to-day=01 milk-white=10 create=01 someone=10 she=0 upon=01 cannot=10 call'dst=1",
    "de": "umfangen=010 aufstehen=100 zugleich=01 Zukunft=10 Ewigkeit=100 Melodie=001 Nation=001 seinen=10 "
    "vergnügen=010 heil'gen=10 Tyrannen=010 Ehr-Furcht=10 pfui=1 gsund=1 Morgenrot=100 gehorsam=010",
    "cs": "neumím=100 použít=100 pouto=10 byl-li=10 smrt=1 lze=1 nejkrásnější=1000",
    "es": "fácilmente=1010 ciudad=01 averiguáis=0001 héroe=100 semi-dios=001",
}
OLD_SPELLINGS = {
    "en": "controul=control heauen=heaven vpon=upon ioy=joy himselfe=himself seemd=seemed teares=tears musick=music",
    "de": "Thal=Tal seyn=sein vnd=und jhr=ihr Hertz=Herz darumb=darum Ueber=über Qvelle=Quelle Sclaven=Sklaven "
    "regiren=regieren Muth=Mut ſchön=schön",
    "cs": "geho=jeho swau=svou gegj=její přjtel=přítel gest=jest wssak=však",
    "es": "coraçon=corazón dixo=dijo quando=cuando ayre=aire assí=así dia=día",
}


@pytest.mark.parametrize(("lang", "word", "phonemes"), cases(PHONEMES))
def test_phonemes(lang, word, phonemes):
    assert said(word, lang).replace(" ", "") == phonemes


@pytest.mark.parametrize(("lang", "word", "digits"), cases(PATTERNS))
def test_syllables_and_stress(lang, word, digits):
    assert pattern(word, lang) == digits


@pytest.mark.parametrize(("lang", "old", "new"), cases(OLD_SPELLINGS))
def test_an_old_spelling_sounds_like_the_modern_one(lang, old, new):
    assert said(old, lang) == said(new, lang)


def test_apostrophe_style_case_and_composition_make_no_difference():
    forms = [f"heav{mark}n" for mark in APOSTROPHES] + ["HEAV'N", "Heav’n"]
    assert set(pronounce(forms, "en")) == {"h ˈɛ v n"}
    assert said("US", "en") == said("us", "en")
    assert said("scho\u0308n", "de") == said("schön", "de")


def test_every_token_keeps_its_place():
    found = pronounce(["for", "the", "*", "", "1616", "—", "&", "%"], "en")
    assert [phonemes is not None for phonemes in found] == [True, True, False, False, True, False, True, False]
    assert len(syllables(found[4])) > 3
    assert pronounce(["na", "poli"], "cs") == ["n ˈa", "p ˈo l i"]


def test_foreign_words_carry_no_flags_and_are_not_spelled_out():
    assert not any("(" in phonemes for phonemes in pronounce(["football", "weekend", "θάλασσα"], "fr"))
    assert pattern("θάλασσα", "de") == "100"
    assert pattern("небо", "en") == "10"


def test_other_languages():
    assert (pattern("amore", "it"), pattern("rzeka", "pl"), pattern("maison", "fr")) == ("010", "10", "01")
    assert (said("w", "pl"), said("в", "ru")) == ("v", "v")
    assert [bool(EspeakTagger().layers(lang)) for lang in ("pt-br", "no", "zh", "la", "xx")] == [True] * 4 + [False]


def test_threads_and_a_full_cache_change_nothing(monkeypatch):
    batches = [
        ([f"{start}{end}" for end in ("ando", "ella", "into")], lang)
        for start in "bdlm"
        for lang in languages_with("sounds")
    ]
    expected = [pronounce(*batch) for batch in batches]
    monkeypatch.setattr(words, "_CACHE_SIZE", 0)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda batch: pronounce(*batch), batches)) == expected


def test_syllables_share_the_consonants_between_them():
    assert syllables("l ˈiː b ə") == [Syllable("l", "iː", "b", 1), Syllable("b", "ə", "", 0)]
    assert syllables(None) == syllables("v") == []
    assert [is_nucleus(item) for item in ("ˈaɪ", "r̩", "j", "r̝", "i̯")] == [True, True, False, False, False]


FORMS = st.lists(st.text(max_size=12) | st.text("aeiouyvjgndthlrsü'-", max_size=9), min_size=1, max_size=8)


@given(FORMS, st.sampled_from(["cs", "de", "en", "es", "it"]))
def test_any_word_is_well_formed_and_independent_of_its_batch(forms, lang):
    together = words._pronounce_new(forms, lang)
    assert together == [words._pronounce_new([form], lang)[0] for form in forms]
    for phonemes in filter(None, together):
        assert all(unmarked(item) for item in phonemes.split(" "))
