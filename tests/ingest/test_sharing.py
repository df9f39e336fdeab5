"""Shared verses that an edition prints as short lines. The verse is model-written."""

import random

import pytest

from versestore.corpus.intake.sharing import with_shared_lines
from versestore.plugin import Poem, Source

SCENE = [
    ("Miller", "The wheel has stood since Michaelmas was past,"),
    ("Miller", "And not a sack has crossed the lower yard."),
    ("Miller", "What news from town?"),
    ("Carter", "The bridge is down again."),
    ("Carter", "I saw the water take the middle arch,"),
    ("Carter", "And turned my horses back along the lane."),
    ("Miller", "You saw it?"),
    ("Carter", "I."),
    ("Miller", "Then we are all undone."),
    ("Miller", "Go in and tell my daughter what you know,"),
    ("Miller", "And bid her lay the table for a guest."),
    ("Carter", "I will."),
    ("Miller", "The rain has never been so long in spring."),
]
SPEAKERS, LINES = map(list, zip(*SCENE, strict=True))
SHARED = ["What news from town? The bridge is down again.", "You saw it? I. Then we are all undone."]


def joined(poem, **options):
    return next(with_shared_lines([poem], Source("file", None, **options)))


@pytest.mark.parametrize("about", [{"speakers": SPEAKERS, "labels": list(range(13))}, {"work": "Mill", "title": "1.2"}])
def test_short_lines_that_make_a_verse_are_joined(about):
    scene = joined(Poem("\n".join(LINES), **about))
    lines = scene.text.split("\n")
    assert [line for line, shared in zip(lines, scene.shared, strict=True) if shared] == SHARED
    assert "I will." in lines
    if "speakers" in about:
        assert (scene.speakers[2:6], scene.labels[2:7]) == (["Miller", "Carter", "Carter", "Miller"], [2, 4, 5, 6, 9])


@pytest.mark.parametrize(
    ("about", "options"),
    [
        ({"work": "Songs", "title": "The Mill"}, {}),
        ({"speakers": ["Miller"] * 13}, {}),
        ({"speakers": SPEAKERS, "shared": [False] * 13}, {}),
        ({"speakers": SPEAKERS, "annotation": {"stress": ["01"] * 13}}, {}),
        ({"speakers": SPEAKERS}, {"verbatim": True}),
    ],
)
def test_other_lines_stay_as_they_are(about, options):
    assert joined(Poem("\n".join(LINES), **about), **options).text.split("\n") == LINES


def test_old_russian_vowels_count_as_syllables():
    lines = ["Бѣлѣетъ снѣгъ, и вѣтеръ спитъ въ лѣсу,", "Гдѣ дѣти?", "Всѣ въ рѣкѣ, гдѣ нѣтъ сѣтей."]
    lines += ["Пора домой, пока горит заря,", "Уже коня ведут на водопой,", "А мельник наш давно закрыл амбар."] * 2
    assert joined(Poem("\n".join(lines), speakers=["A", "A", *"B" * 7])).shared == [False, True, *[False] * 6]


def test_any_format_is_joined_and_says_so(read, write, caplog):
    (scene,) = read(write("a.jsonl", [{"work": "Mill", "title": "1.2", "text": "\n".join(LINES)}]))
    assert (scene.line_count, sum(scene.is_shared)) == (10, 2)
    assert "short lines were joined" in caplog.text


@pytest.mark.parametrize("seed", range(20))
def test_no_word_moves_or_is_lost(seed):
    draw = random.Random(seed)
    lines = draw.choices([*LINES, "", "[…]", "* * *", "漢字"], k=draw.randint(0, 60))
    scene = joined(Poem("\n".join(lines), speakers=[draw.choice("AB") for line in lines if line]))
    assert scene.text.split() == " ".join(lines).split()
    assert len(scene.speakers) == len([line for line in scene.text.split("\n") if line])
