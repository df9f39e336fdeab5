"""Plays, anthologies and essays in plain text, as editions in each language set them. The texts are model-written."""

import textwrap

import pytest

import versestore

A = "The miller keeps his lantern lit,\nAnd by the weir he loves to sit."
B = "A heron stood among the reeds\nAnd watched the water pass."
PROSE = textwrap.fill(
    "These pieces were found in a chest after the death of their maker, who had shown them to nobody, and they are "
    "given here in the order in which they lay, with no more change than the printer thought needful for the reader "
    "who does not know the valley or its people.",
    70,
)
# Two headings, three speakers of whom the last speaks once, a direction, and two speeches.
PLAYS = {
    "fr": (
        ("ACTE PREMIER\n\nSCÈNE PREMIÈRE.", "SCÈNE II."),
        ("LE MEUNIER", "CLÉANTE", "UN GARÇON DE LA FERME"),
        "Il sort.",
        "Le vieux moulin tournait au bord de la rivière,\nEt le meunier chantait en regardant les cieux.",
        "Le jour versait sur l'eau sa première lumière;\nLes oiseaux s'en allaient, lents et silencieux.",
    ),
    "it": (
        ("ATTO PRIMO\n\nSCENA I", "SCENA II"),
        ("MUGNAIO", "LUCIA", "UN MESSO"),
        "(Esce.)",
        "Già scende l'ombra sopra il vecchio ponte,\ne tace l'acqua sotto la mia ruota.",
        "Io vidi un lume in cima di quel monte,\nma la sua casa mi pareva vuota.",
    ),
    "es": (
        ("JORNADA PRIMERA\n\nESCENA I", "ESCENA II"),
        ("MOLINERO", "DOÑA INÉS", "CRIADO"),
        "Vase Inés.",
        "Baja la tarde al molino\ny el agua quiere dormir.",
        "Yo no conozco el camino\npor donde debo de ir.",
    ),
    "cs": (
        ("Jednání první.\n\nVýstup 1.", "Výstup 2."),
        ("MLYNÁŘ", "ANNA", "POSEL"),
        "(Odejde.)",
        "Již večer se snáší na tichý náš sad,\na voda si u kola zpívá.",
        "Já vyhlížím z okna a čekám tě snad,\nvšak nad lesem pomalu stmívá.",
    ),
    "de": (
        ("Erster Aufzug\n\nErster Auftritt", "Zweiter Auftritt"),
        ("MÜLLER", "GRETE", "EIN ALTER BOTE"),
        "(Er geht ab.)",
        "Der Abend kommt, das Rad steht still,\nUnd niemand weiß, was werden will.",
        "Ich sah ein Licht am fernen Hang,\nUnd hörte einen leisen Sang.",
    ),
    "ru": (
        ("ДЕЙСТВИЕ ПЕРВОЕ\n\nЯВЛЕНИЕ 1", "ЯВЛЕНИЕ 2"),
        ("МЕЛЬНИК", "АННА", "ГОНЕЦ"),
        "Уходит.",
        "Уже темнеет над рекою сонной,\nИ колесо на мельнице молчит.",
        "Я видела огонь за дальней рощей,\nИ кто-то в нашу сторону спешит.",
    ),
}


@pytest.mark.parametrize("lang", PLAYS)
@pytest.mark.parametrize(
    ("cue", "case", "gap"),
    [
        ("{}.\n", str.upper, "\n\n"),
        ("{}\n\n", str.upper, "\n\n"),
        ("{}:\n", str.title, "\n\n"),
        ("{}. ", str.upper, "\n"),
        ("{}.--", str.upper, "\n\n"),
        ("_{}._ ", str.title, "\n\n"),
        ("{}\n", str.upper, "\n"),
        ("{}.\n", str.title, "\n\n"),
        ("{}\n", str.title, "\n\n"),
        ("{}\n", str.title, "\n"),
    ],
)
def test_speakers_are_known_by_how_the_file_sets_them(parse, lang, cue, case, gap):
    headings, names, direction, *speeches = PLAYS[lang]
    names = [case(name if "\n\n" in gap else name.split()[-1]) for name in names]
    turns = [0, 1, 0, 1, 2, 0]
    scene = gap.join(cue.format(names[who]) + speeches[at % 2] for at, who in enumerate(turns))
    poems = parse("text", "\n\n\n".join(f"{heading}\n\n{scene}{gap}{direction}" for heading in headings))
    assert [(x.meta["act"], x.meta["scene"]) for x in poems] == [(1, 1), (1, 2)]
    for poem in poems:
        assert poem.speakers == [names[who] for who in turns for _ in "12"]
        assert poem.text == "\n\n".join(speeches * 3)


def test_scenes_may_have_names_and_a_soliloquy_no_speaker_s_name(parse):
    talk = f"ANN:\n{A}\n\nTOM (who sits down\nby the fire):\n{B}\n\nANN:\n{A}\n\nVOICE, FAR OFF:\n{B}\n\nTOM:\n{B}"
    scenes = {"Before the mill": f"Ann and Tom.\n\n{talk}", "Night. A room": f"Tom alone.\n\n\n{A}", "Field": talk}
    poems = parse(
        "text", "\n\n\n\n".join(f"{name}\n\n{text}" for name, text in scenes.items()) + f"\n\n\n\nInn\n\n{talk}"
    )
    speakers = [name for name in ("ANN", "TOM", "ANN", "VOICE, FAR OFF", "TOM") for _ in "12"]
    assert [(x.title, x.speakers) for x in poems[:3]] == [*zip(scenes, [speakers, ["TOM"] * 2, speakers], strict=True)]


def test_names_may_be_spaced_out_and_scenes_in_capitals(parse):
    *_, first, second = PLAYS["ru"]
    talk = f"М е л ь н и к\n{first}\nА н н а\n(тихо)\n{second}\n" * 2
    poems = parse("text", f"У МЕЛЬНИЦЫ\n{talk}Входит гонец.\nГ о н е ц\n{first}\nНОЧЬ. ЛЕС\n{talk}")
    assert [(x.title, x.speakers[-1], x.text.count(",")) for x in poems] == [
        ("У МЕЛЬНИЦЫ", "Гонец", 5),
        ("НОЧЬ. ЛЕС", "Анна", 4),
    ]


def test_a_refrain_is_no_speaker(parse):
    text = "\n".join(
        f"{line}\n{refrain}" for line in (A + "\n" + B).replace(".", ",").split("\n") for refrain in ["Hey nonny"]
    )
    text = text.replace("Hey nonny", "Sweet Anne", 1).replace("reeds\nHey nonny", "reeds\nSweet Anne")
    assert [(x.text, x.speakers) for x in parse("text", text)] == [(text, None)]


def test_a_play_with_its_translation_is_two_texts(read, write, caplog):
    *_, first, second = PLAYS["de"]
    path = write("a.txt", "SCENE I.\n\n" + f"HANS.\n{first}\n\nHANS.\n{A}\n\nGRETE.\n{second}\n\nGRETE.\n{B}\n\n" * 2)
    german, english = "\n\n".join([first, second] * 2), "\n\n".join([A, B] * 2)
    assert [(x.lang, x.text) for x in read(path, lang=None)] == [("de", german), ("en", english)]
    assert [(x.lang, x.text) for x in read(path, lang="de")] == [("de", german)]
    assert "does not show" not in caplog.text


def test_a_poem_that_changes_language_stays_whole(read, write):
    stanzas = [PLAYS["de"][-2], A, PLAYS["de"][-1], B]
    groups = "".join("<lg><l>{}</l><l>{}</l></lg>".format(*stanza.split("\n")) for stanza in stanzas)
    path = write("a.xml", f"<TEI><text><body>{groups}</body></text></TEI>")
    assert [x.text for x in read(path, lang="de")] == ["\n\n".join(stanzas)]


@pytest.mark.parametrize("prose", [True, False])
def test_a_novel_that_speaks_of_a_play_stays_a_novel(parse, prose):
    talk = "BARON. - Who knocks?\n\nBANDIT. - A friend.\n\n" * 2
    text = (
        f"{PROSE}\n\n" * 5
        + f"Act II. opens with a dialogue.\n\nACT III.\n\n{talk}"
        + f"Mr. Grey left.\n\n{PROSE}\n\n" * 5
    )
    (novel,) = parse("text", text, prose=prose)
    assert (novel.kind, novel.text.count("These pieces"), novel.text.count("Mr. Grey left.")) == ("prose", 10, 5)
    assert "Act II. opens with a dialogue." in novel.text


@pytest.mark.parametrize(
    ("head", "author", "title"),
    [
        ("Анна Мельникова\nПЛОТИНА\n", "Анна Мельникова", "ПЛОТИНА"),
        ("Ульяна Мельникова\nСКАЗКА\nО ПЛОТИНЕ\n", "Ульяна Мельникова", "СКАЗКА О ПЛОТИНЕ"),
        ("Анна Мельникова\n* * *\n", "Анна Мельникова", None),
        ("Ann Miller\nThe weir\n\n", "Ann Miller", "The weir"),
        ("THE WEIR\nJ. R. Miller\n\n", "J. R. Miller", "THE WEIR"),
        ("Ann Miller\n\n", None, "Ann Miller"),
        ("The Weir\n\nBy Ulick Brannagh\n\n", "Ulick Brannagh", "The Weir"),
        ("The Weir\n\nBy Willow Water\n\n", None, "The Weir"),
        ("CANTO I\n\nWater is slow and has no will.\n\nJ. Miller.\n\nI\n\n", None, "CANTO I"),
    ],
)
def test_a_name_and_a_title_are_no_verses(parse, head, author, title):
    assert [(x.author, x.title, x.text) for x in parse("text", f"{head}{A}\n{B}")] == [(author, title, f"{A}\n{B}")]


@pytest.mark.parametrize(
    "layout", ["{name}\n\n{title}\n\n{text}", "{title}\n\n{name}\n\n{text}", "{title}\n\n{text}\n\n{name}"]
)
def test_an_anthology_gives_each_poem_its_poet(parse, layout):
    poems = [
        ("Ann Miller", "THE WEIR"),
        ("Ulick Brannagh", "FROST"),
        ("J. R. Brook", "THE HERON"),
        ("Anonymous", "RAIN"),
    ]
    text = "\n\n\n\n".join(layout.format(name=name.upper(), title=title, text=f"{A}\n{B}") for name, title in poems)
    assert [(x.author, x.title, x.text) for x in parse("text", text)] == [(*x, f"{A}\n{B}") for x in poems]


def test_a_poet_s_name_holds_for_the_poems_under_it(parse):
    text = f"ANN MILLER\n\nTHE WEIR\n\n{A}\n\n\nFROST\n\n{B}\n\n\nJOHN BROOK (1801-1850)\n\nRAIN\n\n{A}"
    assert [(x.author, x.title) for x in parse("text", text)] == [
        ("Ann Miller", "THE WEIR"),
        ("Ann Miller", "FROST"),
        ("John Brook", "RAIN"),
    ]


def test_poems_called_after_people_have_no_authors_for_it(parse):
    titles = ["Ann Miller", "John Brook", "Mary Weir"]
    poems = parse("text", "\n\n\n".join(f"{title}\n\n{A}\n{B}" for title in titles))
    assert [(x.author, x.title) for x in poems] == [(None, title) for title in titles]


def test_a_division_s_heading_is_no_poem_s_title(parse):
    text = f"LE MATIN\n\n\n{A}\n\n\n\n\nSECONDE SAISON\n\nLA ROUTE\n\n\n{B}\n\n\n\n\nLE SOIR\n\n\n{A}"
    assert [x.title for x in parse("text", text)] == ["LE MATIN", "LA ROUTE", "LE SOIR"]


@pytest.mark.parametrize("prose", [True, False])
def test_numbered_essays_are_documents_with_their_own_authors(parse, prose):
    def paper(number, name):
        head = f"THE MILLER No. {number}\n\nOf Weirs and Their\nKeepers\n\nSaturday, May {number}, 1751\n\n{name}\n\n"
        return head + f"{PROSE}(1)\n\n" * 9 + "MOLITOR\n\n1. See the last paper.\n\n\n\n"

    poems = parse(
        "text", "".join(map(paper, (1, 2, 3, 4, 5), ["BROOK", "WEIR", "BROOK", "WEIR", "BROOK OR WEIR"])), prose=prose
    )
    authors = ["Brook", "Weir", "Brook", "Weir", "unknown"]
    assert [(x.title, x.author, x.year) for x in poems] == [
        (f"THE MILLER No. {n}", x, "1751") for n, x in enumerate(authors, 1)
    ]
    alone = parse("text", paper(7, "BROOK"), prose=prose)
    assert {(x.kind, x.text) for x in poems + alone} == {("prose", "\n\n".join([PROSE.replace("\n", " ")] * 9))}


@pytest.mark.parametrize(
    "text",
    [
        A.replace("lit,", "lit,        page 13"),
        A.replace("lit,", "lit,\n[Pg 13]"),
        A.replace("lit,", "lit {1},").replace("weir", "weir[12]").replace("sit.", "sit.²"),
        A.replace("sit.", "sit. 1") + "\n1\nA note on the weir.",
        A + "\n\n<<THIS ELECTRONIC TEXT IS COPYRIGHT 1990\nAND NOT FOR COMMERCIAL USE.>>",
    ],
)
def test_marks_and_notices_are_no_part_of_a_verse(parse, text):
    assert [x.text for x in parse("text", f"THE WEIR\n\n{B}\n{text}")] == [f"{B}\n{A}"]


def test_a_file_of_which_much_is_set_aside_is_named(store, write, caplog):
    files = (
        write("a.txt", f"PREFACE\n\n{PROSE}\n\n\n\nTHE WEIR\n\n{A}\n{B}"),
        write("b.txt", f"{B}\n\n[Illustration: A heron]"),
    )
    versestore.ingest(store, files, "en", dry_run=True)
    assert caplog.messages[0] == "a.txt: over half of its words were set aside, chiefly as preface."


def test_an_essay_that_quotes_verse_is_prose(parse):
    (essay,) = parse("text", f"{PROSE}\n\n" * 8 + f"{PROSE[:-1]}:\n\n{A}\n{B}\n\n{PROSE}")
    assert (essay.kind, "A heron stood" in essay.text) == ("prose", True)


@pytest.mark.parametrize(
    ("front", "heading", "cue", "extra"),
    [
        ("MEDEA\n\nPERSONAE\n\nMEDEA\nNVTRIX\nCREO\n\n\n", "ACTVS SECVNDVS\n\nSCAENA SEPTIMA", "{}. ", "NVNTIVS"),
        ("Mill\n\nPERSONS:\nMedea, a witch.\nCreo, a king.\n\n", "ACT II\n\nSCENE 7", "{}:   ", "CRIADO 1"),
        ("", "ACT II\n\nSCENE VII", "{:12}", "UN SOLDATO"),
        ("", "ACT II\n\nSCENE VII\n\nMEDEA. CREO.", "{}:\n", "POSEL"),
    ],
)
def test_lists_of_persons_are_no_speeches_and_a_minor_part_has_its_own(parse, front, heading, cue, extra):
    names = ["MEDEA", "CREO", "MEDEA", extra, "CREO", "MEDEA", "CREO"]
    (scene,) = parse("text", f"{front}{heading}\n\n" + "\n\n".join(cue.format(name) + A for name in names))
    assert (scene.meta, scene.text) == ({"act": 2, "scene": 7}, "\n\n".join([A] * 7))
    assert scene.speakers == [name for name in names for _ in "12"]


@pytest.mark.parametrize("head", ["{name}\n\n{title}", "{title}\n{name}", "{name}\n{title}"])
def test_no_poem_goes_to_the_poet_before(parse, head):
    names = ["Ann Weir", "John Brook", "Brannagh" if "\n\n" in head else "Mary Brannagh", "Henry Ford"]
    titles = ["The Mill", "The Heron", "The Weir", "The Lantern"]
    heads = (head.format(name=name, title=title) for name, title in zip(names, titles, strict=True))
    poems = parse("text", "\n\n\n".join(f"{own}\n\n{A}\n{B}" for own in heads))
    assert [(x.author, x.title) for x in poems] == list(zip(names, titles, strict=True))


def test_a_line_that_may_be_a_name_ends_the_last_poet_s_poems(parse):
    heads = ["ANN WEIR\n\nTHE MILL", "THE HERON", "BRANNAGH\n\nTHE WEIR", "JOHN BROOK\n\nTHE LANTERN"]
    poems = parse("text", "\n\n\n".join(f"{head}\n\n{A}\n{B}" for head in heads))
    assert [x.author for x in poems] == ["Ann Weir", "Ann Weir", None, "John Brook"]


def test_a_motto_in_another_script_is_no_verse(parse):
    verse = "\n".join(PLAYS["ru"][-2:])
    assert [x.text for x in parse("text", f"Exegi monumentum\n{verse}")] == [verse]
