"""The token columns of a whole book at once: millions of words are too many to convert one by one."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Raw, Struct
from numpy.typing import NDArray

from versestore.plugin import VersestoreError, doubtful_lines, list_offsets
from versestore_plugins.lang.cs.tags import CZECH_AUXILIARIES, pdt_to_upos
from versestore_plugins.readers.annotated import align, pieces, upos_by_shape

_SOUNDS = {
    "o_u": "oʊ", "a_u": "aʊ", "E_u": "eʊ", "t_s": "ts", "t_S": "tʃ", "d_z": "dz", "d_Z": "dʒ",
    "J\\": "ɟ", "h\\": "h", "P\\": "r̝", "Q\\": "r̝̊",
    "E": "e", "I": "i", "@": "ə", "S": "ʃ", "Z": "ʒ", "J": "ɲ", "g": "ɡ", "N": "ŋ", "F": "ɱ", "?": "ʔ",
}  # fmt: skip
_MODIFIERS = {":": "ː", "=": "\u0329"}

# Each symbol becomes one byte, which indexes these tables. The longer symbols take the codes above ASCII.
_CODES = {symbol.encode(): bytes([128 + at]) for at, symbol in enumerate(_SOUNDS) if len(symbol) > 1}
_IPA = [_SOUNDS.get(chr(code), chr(code)) for code in range(128)] + list(_SOUNDS.values())
_IS_VOWEL = np.array([sound[0] in "aeiouə" for sound in _IPA])
_PIECES = [_MODIFIERS.get(sound, f" {mark}{sound}") for mark in ("", "ˈ") for sound in _IPA]

_WORDS = pa.list_(pa.struct([(name, pa.string()) for name in ("token", "lemma", "morph", "xsampa")]))


def to_phonemes(xsampa: pa.StringArray) -> pa.StringArray:
    """The phonemes of each word, with the stress on its first nucleus; null where there is no transcription."""
    words = pc.if_else(pc.ascii_is_printable(xsampa), xsampa, None).fill_null("")
    data = pc.binary_join(pa.ListArray.from_arrays([0, len(words)], words), "\n")[0].as_py().encode() + b"\n"
    for symbol, code in _CODES.items():
        data = data.replace(symbol, code)
    codes = np.frombuffer(data, np.uint8).astype(np.int32)
    ends = np.flatnonzero(codes == ord("\n"))[: len(words)]
    starts = np.append(0, ends + 1)
    nuclei = np.append(np.flatnonzero(_IS_VOWEL[codes[:-1]] | (codes[1:] == ord("="))), len(codes))
    first = nuclei[np.searchsorted(nuclei, starts[:-1])]
    codes[first[first < ends]] += len(_IPA)
    pieces = pa.ListArray.from_arrays(starts.astype(np.int32), pa.array(_PIECES).take(codes))
    phonemes = pc.ascii_trim_whitespace(pc.binary_join(pieces, ""))
    return pc.if_else(pc.equal(phonemes, ""), None, phonemes)


class WordedLine(Struct, gc=False):
    """A line with its words, and its punctuation under the index of the word that follows."""

    text: str
    words: Raw = Raw(b"[]")
    """Left as JSON for Arrow to parse, which makes no Python object for each word."""
    punct: Raw = Raw(b"{}")
    """Left as JSON, so that each distinct value is decoded only once."""


class _Marks(dict[str, int]):
    """The row of each token that is not among the corpus's words."""

    def __init__(self, first_row: int) -> None:
        self._first_row = first_row

    def __missing__(self, form: str) -> int:
        return self.setdefault(form, self._first_row + len(self))


def token_columns(lines: Sequence[WordedLine]) -> dict[str, pa.ListArray]:
    """From a table with a row for each word and each distinct mark, the lines take their tokens."""
    by_line = _parsed([line.words for line in lines])
    tokens, lemmas, tags, sounds = by_line.flatten().flatten()
    marks = _Marks(len(tokens))
    forms, rows = _token_rows(lines, list_offsets(by_line), tokens.fill_null(""), marks)
    lemmas, unknown = pc.coalesce(lemmas, forms), [None] * len(marks)
    columns: dict[str, tuple[pa.Array, Sequence[str | None]]] = {
        "forms": (forms, list(marks)),
        "phonemes": (_per_type(sounds, to_phonemes), unknown),
        "upos": (_upos(tags, lemmas), list(map(upos_by_shape, marks))),
        "xpos": (tags, unknown),
        "lemmas": (lemmas, list(marks)),
    }
    return {name: _taken(of_words, of_marks, rows) for name, (of_words, of_marks) in columns.items()}


def _parsed(lines: list[Raw]) -> pa.ListArray:
    import pyarrow.json as pj

    data = b'{"words":%b}' % b'}\n{"words":'.join(lines)
    parsing = pj.ParseOptions(pa.schema([("words", _WORDS)]), True, "ignore")
    try:
        table = pj.read_json(pa.BufferReader(data), pj.ReadOptions(False, len(data) + 1), parsing)
    except pa.ArrowInvalid as error:
        raise VersestoreError(f"its words are not as in the Corpus of Czech Verse: {error}") from None
    return table["words"].combine_chunks()


@lru_cache(maxsize=16_384)
def _punctuation(punct: bytes) -> tuple[list[int], list[str]]:
    """The index of the word that follows each mark, and the marks."""
    try:
        given = msgspec.json.decode(punct, type=dict[int, str] | list[str])
    except msgspec.ValidationError as error:
        raise VersestoreError(f"its punctuation is not as in the Corpus of Czech Verse: {error}") from None
    marks = [(at, mark) for at, text in given.items() for mark in pieces(text)] if isinstance(given, dict) else []
    return [at for at, _ in marks], [mark for _, mark in marks]


def _token_rows(
    lines: Sequence[WordedLine], starts: NDArray[np.int32], words: pa.StringArray, marks: _Marks
) -> tuple[pa.StringArray, pa.ListArray]:
    """The words as the text spells them, and the rows of each line's tokens."""
    indices, signs = zip(*(_punctuation(bytes(line.punct)) for line in lines), strict=True)
    numbers = np.repeat(np.arange(len(lines)), list(map(len, indices)))
    befores = np.fromiter(chain.from_iterable(indices), int)
    mark_rows = np.fromiter(map(marks.__getitem__, chain.from_iterable(signs)), int)
    offsets = starts + np.searchsorted(numbers, np.arange(len(starts)))
    places = (starts[numbers] + befores).clip(starts[numbers], starts[numbers + 1])
    rows = pa.ListArray.from_arrays(offsets.astype(np.int32), np.insert(np.arange(len(words)), places, mark_rows))
    # Mostly that spells the line out. Where it does not, or the corpus parts a word from its apostrophe, align.
    texts = [line.text for line in lines]
    doubtful = doubtful_lines(_taken(words, list(marks), rows), pa.array(texts, pa.string()))
    elided = [number for number, text in enumerate(texts) if "’" in text or "'" in text]
    order, realigned, respelled = np.arange(len(lines)), list[list[int] | None](), dict[int, str]()
    for number in sorted({*doubtful.tolist(), *elided}):
        start, end, line_rows = int(starts[number]), int(starts[number + 1]), None
        if start < end and (aligned := align(texts[number], words[start:end].to_pylist())):
            line_rows = [start + slot if slot >= 0 else marks[form] for form, slot in zip(*aligned, strict=True)]
            respelled |= {start + slot: form for form, slot in zip(*aligned, strict=True) if slot >= 0}
        order[number] = len(lines) + len(realigned)
        realigned.append(line_rows)
    changed = np.zeros(len(words), bool)
    changed[list(respelled)] = True
    forms = pc.replace_with_mask(words, changed, pa.array(list(respelled.values()), pa.string()))
    return forms, pa.concat_arrays([rows, pa.array(realigned, rows.type)]).take(order)


def _taken(of_words: pa.Array, of_marks: Sequence[str | None], rows: pa.ListArray) -> pa.ListArray:
    values = pa.concat_arrays([of_words, pa.array(of_marks, pa.string())]).take(rows.values)
    return pa.ListArray.from_arrays(rows.offsets, values, mask=rows.is_null())


def _per_type(values: pa.Array, convert: Callable[[pa.Array], pa.Array]) -> pa.Array:
    encoded = values.dictionary_encode()
    return convert(encoded.dictionary).take(encoded.indices)


def _upos(tags: pa.Array, lemmas: pa.Array) -> pa.Array:
    """Only of pronouns and auxiliaries does the mapping read more than a capital, so there are few cases."""
    classes = pc.utf8_slice_codeunits(pc.utf8_rpad(tags.fill_null(""), 2), 0, 2)
    whole = pc.or_(pc.starts_with(classes, "P"), pc.is_in(lemmas, pa.array(CZECH_AUXILIARIES)))
    capital = pc.if_else(pc.utf8_is_upper(pc.utf8_slice_codeunits(lemmas, 0, 1)), "A", "")
    cases = pc.binary_join_element_wise(classes, pc.if_else(whole, lemmas, capital), "")
    return _per_type(cases, lambda types: pa.array([pdt_to_upos(x[:2], x[2:]) for x in types.to_pylist()], pa.string()))
