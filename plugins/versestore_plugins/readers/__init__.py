"""The built-in readers."""

from versestore.plugin import Reader, hookimpl
from versestore_plugins.readers.ccv import CzechVerseReader
from versestore_plugins.readers.conllu import ConlluReader
from versestore_plugins.readers.dlk import GermanLyricReader
from versestore_plugins.readers.docx import WordReader
from versestore_plugins.readers.markdown import MarkdownReader
from versestore_plugins.readers.office import OdtReader, RtfReader
from versestore_plugins.readers.parquet import ParquetReader
from versestore_plugins.readers.passages import PassageReader
from versestore_plugins.readers.poetree import PoetreeReader
from versestore_plugins.readers.records import JsonLinesReader, JsonReader
from versestore_plugins.readers.tables import CsvReader, ExcelReader
from versestore_plugins.readers.tei import TeiReader
from versestore_plugins.readers.tess import TessReader
from versestore_plugins.readers.text import RhymeDataReader, TextReader
from versestore_plugins.readers.web import EpubReader, FictionBookReader, HtmlReader


@hookimpl
def versestore_readers() -> list[Reader]:
    return [
        CzechVerseReader(),
        GermanLyricReader(),
        PoetreeReader(),
        JsonLinesReader(),
        JsonReader(),
        PassageReader(),
        TeiReader(),
        RhymeDataReader(),
        TessReader(),
        TextReader(),
        WordReader(),
        OdtReader(),
        RtfReader(),
        FictionBookReader(),
        HtmlReader(),
        EpubReader(),
        MarkdownReader(),
        CsvReader(),
        ExcelReader(),
        ParquetReader(),
        ConlluReader(),
    ]
