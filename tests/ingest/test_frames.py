import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import versestore


def test_a_frame_with_gaps_and_mixed_columns_gives_what_a_file_would(read, others):
    texts = [others[0], '- "No," she said,\n=so', others[2].split("\n")]
    frame = pd.DataFrame({"text": texts, "author": ["Poet A", None, pd.NA], "year": [1850, np.nan, 1851]})
    poems = read(frame.set_axis(pd.Index([7, "b", "c"], name="id")))
    assert [(p.source_id, p.corpus, p.author, p.year, p.text) for p in poems] == [
        ("7", "data frame", "Poet A", 1850, others[0]),
        ("b", "data frame", None, None, texts[1]),
        ("c", "data frame", None, 1851, others[2]),
    ]


def test_an_arrow_table_of_lines_is_read_too(read, others):
    lines = pa.table({"title": ["A", "A", "B", "B"], "text": "\n".join(others[:2]).split("\n")})
    assert [(poem.title, poem.text) for poem in read(lines)] == [("A", others[0]), ("B", others[1])]


def test_a_frame_of_metadata_describes_files(read, write, others):
    folder = write("c/a.txt", others[0]).parent
    (poem,) = read(folder, pd.DataFrame({"file": ["a.txt"], "author": ["Poet B"], "year": [1850.0]}))
    assert (poem.source_id, poem.corpus, poem.author, poem.year) == ("a.txt", "c", "Poet B", 1850)


def test_a_frame_updates_its_own_poems_and_no_other_frame_s(store, stored, others):
    def actions(*texts):
        frame = pd.DataFrame({"id": range(len(texts)), "text": texts})
        return versestore.ingest(store, frame, "en").poems["action"].to_pylist()

    assert actions(*others[:2]) == ["added", "added"]
    assert actions(others[0], others[1].replace("ivy", "moss")) == ["unchanged", "updated"]
    assert actions(*others[2:]) == ["added", "added"]
    assert len(stored(store)) == 4


def test_a_frame_with_no_text_is_refused(store):
    with pytest.raises(versestore.VersestoreError, match=r"data frame.*column `text`"):
        versestore.ingest(store, pd.DataFrame({"a": [1]}))
