"""The verse is model-written."""

import pytest

import versestore

SPEECH = """\
I will not go. The road is long, and we
Have neither horse nor lantern for it, and
The ferryman, they say, has gone to bed;
He told us plainly, “No one crosses now.”
And when the other travellers came in
And shook their coats, he turned against their will
The key, and left them standing where they stood—
A thing that I have never seen him do, but
* * *
Who knows what such a man may […]
And so we stayed until the morning came"""


@pytest.fixture
def columns(make_store):
    def read(text, names, lang="en"):
        return versestore.sql(make_store(text, lang=lang), f"SELECT {names} FROM lines ORDER BY line_no").to_pydict()

    return read


def test_line_ends(make_store):
    store = make_store(SPEECH.replace("* * *\n", ""))

    def lines(condition):
        return versestore.sql(store, f"SELECT line_no FROM lines WHERE {condition} ORDER BY 1")[0].to_pylist()

    assert lines("run_on") == [1, 2, 5, 6, 8]
    assert lines("run_on IS NULL") == [9]
    assert lines("light_ending") == [1]
    assert lines("weak_ending") == [2]


def test_the_caesura_is_the_strongest_mark_nearest_the_middle(columns):
    found = columns(SPEECH, "caesura, caesura_kind")
    assert found["caesura"][:5] == [4, 9, 4, 5, None]
    assert found["caesura_kind"][:5] == ["stop", "comma", "comma", "comma", None]


def test_an_alexandrine_has_its_caesura_without_a_mark(columns):
    text = "Der Abend kommt ins Tal und deckt die Felder zu,\nIch geh, so müd ich bin, dem stillen Hause zu.\n"
    found = columns(text * 2, "caesura, caesura_kind, light_ending", "de")
    assert found == {"caesura": [6] * 4, "caesura_kind": ["metrical", "comma"] * 2, "light_ending": [None] * 4}


def test_an_unpunctuated_poem_says_nothing_of_run_on_lines(columns):
    assert columns("the rain comes down\nthe river fills\nand no one calls", "run_on") == {"run_on": [None] * 3}


def test_a_language_that_is_not_scanned_still_has_run_on_lines(columns):
    assert columns("Szeroka woda płynie\nprzez zielone pola.", "run_on", "pl") == {"run_on": [True, False]}


def test_prose_has_neither_pauses_nor_a_form(make_store):
    store = make_store({"text": "It rained all day, and we stayed in. Nobody came.", "kind": "prose"})
    assert versestore.sql(store, "SELECT count(run_on), count(form) FROM lines, poem_forms").to_pylist() == [
        {"count(run_on)": 0, "count(form)": 0}
    ]
