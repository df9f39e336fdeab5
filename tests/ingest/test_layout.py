import os
import zipfile

import pytest

import versestore


@pytest.fixture
def authors(read, write, tmp_path):
    """Lay out files, ingest some paths, and return each file's author."""

    def authors(files, given):
        for name in files:
            write(name, f"the text of {name}")
        poems = read(*(tmp_path / path for path in given))
        return {poem.text.removeprefix("the text of "): poem.author for poem in poems}

    return authors


FOLDERS = {
    "c/Poet A/one.txt": "Poet A",
    "c/Poet A/Book/two.txt": "Poet A",
    "c/poet_b/the_three.txt": "poet_b",
    "c/unknown/Poet A_four.txt": None,
    "c/Disputed poems/five.txt": None,
    "c/Loose_six.txt": None,
}


@pytest.mark.parametrize(
    ("files", "given"),
    [
        (FOLDERS, ["c"]),
        (FOLDERS, ["c/Poet A", "c/poet_b", "c/unknown", "c/Disputed poems", "c/Loose_six.txt"]),
        ({"c/known/Poet A/1.txt": "Poet A", "c/texts/en/author1/2.txt": "author1", "c/dubia/A/3.txt": None}, ["c"]),
        ({f"c/{lang}/A/1.txt": "A" for lang in ("fr", "it", "Russian", "Polish poems", "стихи", "poésies")}, ["c"]),
        ({f"c/{name}/1.txt": None for name in ("Auteur inconnu", "Ignoto", "Неизвестный автор", "спорные")}, ["c"]),
        ({"c/a/1.txt": "a", "c/b/1.txt": "b"}, ["c/a/1.txt", "c/b/1.txt"]),
        ({"Poet A/1.txt": "Poet A"}, ["Poet A/1.txt"]),
        ({"Poeta/Holy_Day.txt": "Poeta", "Poeta/Infant_Song.txt": "Poeta"}, ["Poeta"]),
        ({"Ann French/1.txt": "Ann French"}, ["Ann French"]),
        ({"French Romantics/1.txt": None}, ["French Romantics"]),
        ({"Downloads/my_poem.txt": None}, ["Downloads/my_poem.txt"]),
        ({"New Poems/sonnet_01.txt": None, "New Poems/Sonnet_02.txt": None}, ["New Poems"]),
        ({"c/PoetA_One.txt": "PoetA", "c/PoetB_Two.txt": "PoetB", "c/Anonymous_Three.txt": None}, ["c"]),
        ({"Study/PoetA_1.txt": "PoetA", "Study/PoetA_2.txt": "PoetA", "Study/PoetB_1.txt": "PoetB"}, ["Study"]),
        ({"c/primary_set/poeta_1.txt": "poeta", "c/primary_set/poetb_1.txt": "poetb"}, ["c"]),
        ({"c/PoetA_One.txt": "PoetA", "c/PoetB_Two.txt": "PoetB", "c/unknown/three.txt": None}, ["c"]),
    ],
)
def test_authors_from_the_layout(authors, files, given):
    assert authors(files, given) == files


@pytest.mark.parametrize("name", ["Auteur inconnu", "Autore ignoto", "Sconosciuto", "Автор неизвестен", "Аноним"])
def test_a_word_for_no_author_makes_no_candidate(read, write, others, name):
    assert read(write("c.jsonl", [{"author": name, "text": others[0]}]))[0].author is None


def test_ids_titles_and_works(read, write, tmp_path, others):
    write("c/Poet A/Book/poem10.txt", others[0])
    write("c/Poet A/Book/poem2.txt", others[1])
    write("c/Poet B/Poet B_Old_Mill.txt", others[2])
    assert [(poem.corpus, poem.source_id, poem.work, poem.title) for poem in read(tmp_path / "c")] == [
        ("c", "Poet A/Book/poem2.txt", "Book", "poem2"),
        ("c", "Poet A/Book/poem10.txt", "Book", "poem10"),
        ("c", "Poet B/Poet B_Old_Mill.txt", None, "Old Mill"),
    ]


def test_a_known_author_s_folder_needs_no_capital(store, stored, write, tmp_path, others):
    write("c/poet/1.txt", others[0])
    versestore.ingest(store, tmp_path / "c", "en")
    versestore.ingest(store, write("c/poet/2.txt", others[1]), "en")
    assert [(poem.corpus, poem.source_id, poem.author) for poem in stored(store)] == [
        ("c", "poet/1.txt", "poet"),
        ("c", "poet/2.txt", "poet"),
    ]


def test_options_override_the_layout(read, write, others):
    path = write("Poet A/1.txt", others[0])
    assert [(poem.author, poem.corpus) for poem in read(path, author="Poet B", corpus="x")] == [("Poet B", "x")]
    assert read(path, author="unknown")[0].author is None


def test_folders_and_archives_with_stray_files(read, write, tmp_path, others, caplog):
    files = {"c/Básník A/1.txt": others[0], "c/Poet B/2.TXT": others[1], "c/README.txt": "About", "c/scan.pdf": "x"}
    strays = ["c/.DS_Store", "c/Poet B/._2.txt", "c/Poet B/~$2.docx", "c/Thumbs.db", "c/.git/x.txt", "__MACOSX/c/1.txt"]
    with zipfile.ZipFile(tmp_path / "packed.zip", "w") as archive:
        for name, text in (files | dict.fromkeys(strays, "\0")).items():
            archive.write(write(name, text), name)
    if os.name != "nt":  # Windows lets few users make links
        (tmp_path / "c/Poet B/loop").symlink_to(tmp_path / "c")
    for path in ("c", "packed.zip"):
        assert [(poem.author, poem.text) for poem in read(tmp_path / path)] == [
            ("Básník A", others[0]),
            ("Poet B", others[1]),
        ]
    assert ".pdf (1)" in caplog.text


@pytest.mark.parametrize(
    "name", ["Anonymous", "unknown", "Various", "N.A.", "[anonymous]", "anon.", "?", "", "Neznámý"]
)
def test_these_are_not_authors(read, write, name):
    assert read(write("Poet A/a.jsonl", [{"text": "a line", "author": name}]))[0].author is None


def test_namesakes_in_two_folders_stay_apart(read, write, tmp_path):
    tei = "<TEI><teiHeader><fileDesc><titleStmt><author>{}</author></titleStmt></fileDesc></teiHeader><l>a</l></TEI>"
    for folder, name in {"PoetaMayor": "Poeta", "PoetaMenor": "Poeta", "Vate_1": "Vate", "Vate_2": "Vate"}.items():
        write(f"c/{folder}/1.xml", tei.format(name))
    assert [poem.author for poem in read(tmp_path / "c")] == ["Poeta Mayor", "Poeta Menor", "Vate", "Vate"]


@pytest.mark.parametrize(("folder", "author"), [("unknown", None), ("Disputed", None), ("various", "Miller")])
def test_a_file_that_is_filed_as_disputed_is_never_a_known_text(read, write, tmp_path, folder, author):
    header = "<teiHeader><fileDesc><titleStmt><author>Miller</author></titleStmt></fileDesc></teiHeader>"
    body = "<text><body><lg><l>The wind is up</l><l>The leaves are down</l></lg></body></text>"
    write(f"case/{folder}/play.xml", f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{header}{body}</TEI>')
    write(f"case/{folder}/rows.jsonl", [{"author": "Miller", "text": "The rain has come\nThe day is done"}])
    assert [poem.author for poem in read(tmp_path / "case")] == [author, author]
