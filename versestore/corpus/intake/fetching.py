"""Downloads public corpora from their own repositories."""

import http.client
import logging
import re
import shutil
import tempfile
import urllib.request
import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from versestore.errors import VersestoreError
from versestore.files import PathLike
from versestore.plugin import open_archive
from versestore.progress import progress

BASE_URL = "https://github.com"
TIMEOUT_SECONDS = 60

log = logging.getLogger(__name__)


class Corpus(NamedTuple):
    """A corpus in a public repository."""

    name: str
    lang: str
    contents: str
    repository: str
    files: str
    """A pattern for the paths to take. Its group is the path under the new folder."""
    licence: str
    citation: str


def _treebank(lang: str, title: str) -> Corpus:
    return Corpus(
        f"ud-{lang}-{title.rpartition('-')[2].lower()}",
        lang,
        "A tagged treebank; CoNLL-U",
        f"UniversalDependencies/UD_{title}",
        r"([^/]+\.conllu)",
        "CC BY-SA",
        f"Universal Dependencies, UD_{title}; its README names the contributors",
    )


CORPORA = [
    Corpus(
        "ccv",
        "cs",
        "The Corpus of Czech Verse: 1,305 books, fully annotated",
        "versotym/corpusCzechVerse",
        r"ccv/([^/]+\.json)",
        "CC BY-SA 4.0",
        "Plecháč and Kolár (2015), The Corpus of Czech Verse, Studia Metrica et Poetica 2(1), "
        "doi:10.12697/smp.2015.2.1.05. Built at the Institute of Czech Literature, Czech Academy of Sciences",
    ),
    Corpus(
        "sonetos",
        "es",
        "Spanish Golden Age sonnets with their stress; TEI",
        "bncolorado/CorpusSonetosSigloDeOro",
        r"([^/]+/[^/]+\.xml)",
        "Annotation CC BY-NC 4.0",
        "Navarro-Colorado, Ribes Lafoz and Sánchez (2016), Metrical annotation of a large corpus of Spanish sonnets: "
        "representation, scansion and evaluation, LREC",
    ),
    Corpus(
        "dlk",
        "de",
        "The Deutsches Lyrik Korpus, with tags and metre",
        "tnhaider/DLK",
        r"DLK/meterized/json_DLK_v6/([^/]+\.json)",
        "Texts in the public domain; no licence stated for the annotation",
        "Haider (2021), Metrical Tagging in the Wild: Building and Annotating Poetry Corpora with Rhythmic Features, "
        "EACL, arXiv:2102.08858",
    ),
    Corpus(
        "english-verse",
        "en",
        "The English poems of the Chicago Rhyming Poetry Corpus",
        "sravanareddy/rhymedata",
        r"english_raw/([^/]+\.txt)",
        "Texts in the public domain",
        "Morgan Sonderegger and Sravana Reddy, Chicago Rhyming Poetry Corpus",
    ),
    Corpus(
        "two-noble-kinsmen",
        "en",
        "Plays by Shakespeare and Fletcher by scene, and their disputed one",
        "versotym/versification_authorship",
        r"data/(tnk\.json)",
        "Texts in the public domain",
        "Plecháč (2021), Versification and Authorship Attribution, doi:10.14712/9788024648903",
    ),
    Corpus(
        "eltec-cze",
        "cs",
        "Czech novels; TEI",
        "COST-ELTeC/ELTeC-cze",
        r"level1/([^/]+\.xml)",
        "CC BY 4.0",
        "European Literary Text Collection (ELTeC), Czech novels, COST Action CA16204, doi:10.5281/zenodo.3462435",
    ),
    *(_treebank("cs", f"Czech-{name}") for name in ("CAC", "PUD", "Poetry")),
    *(_treebank("de", f"German-{name}") for name in ("GSD", "PUD")),
    *(_treebank("es", f"Spanish-{name}") for name in ("GSD", "PUD")),
    _treebank("en", "English-EWT"),
]


def list_corpora() -> pa.Table:
    """The public corpora that `fetch` can download, each with its licence and the work to cite."""
    return pa.Table.from_pylist([corpus._asdict() for corpus in CORPORA]).drop_columns("files")


def fetch(name: str, out: PathLike | None = None, *, base_url: str = BASE_URL) -> pa.Table:
    """Download a corpus into a new folder, by default one of its name, ready for `ingest`.

    The folder appears only once it is complete, and its CITATION.txt holds the licence and the work to cite.
    `base_url` is for a mirror that serves `OWNER/REPOSITORY/archive/HEAD.zip`.
    """
    corpus = next((corpus for corpus in CORPORA if corpus.name == name), None)
    if corpus is None:
        raise VersestoreError(f"There is no corpus {name!r}. Known: {', '.join(known.name for known in CORPORA)}.")
    folder = Path(name if out is None else out).expanduser().absolute()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise VersestoreError(f"{folder} exists already. Give a new or empty folder with --out.")
    if not folder.parent.is_dir():
        raise VersestoreError(f"Cannot write {folder}: the folder {folder.parent} does not exist.")
    if not re.match("https?://", base_url):
        raise VersestoreError(f"The base address must start with https:// or http://, unlike {base_url!r}.")
    url = f"{base_url.rstrip('/')}/{corpus.repository}/archive/HEAD.zip"
    log.info("Fetching %s\nLicence: %s\nPlease cite: %s", url, corpus.licence, corpus.citation)
    with tempfile.TemporaryDirectory(prefix=".fetching-", dir=folder.parent) as scratch:
        archive, unpacked = Path(scratch, "archive.zip"), Path(scratch, "corpus")
        try:
            _download(url, archive)
            count = _unpack(archive, corpus.files, unpacked)
        except (OSError, http.client.HTTPException, zipfile.BadZipFile, zlib.error, VersestoreError) as error:
            raise VersestoreError(f"Cannot fetch {url}: {getattr(error, 'reason', error)}.") from None
        credit = f"{corpus.contents}\nSource: {url}\nLicence: {corpus.licence}\nPlease cite: {corpus.citation}\n"
        (unpacked / "CITATION.txt").write_text(credit, encoding="utf-8")
        if folder.exists():  # it may be the working directory, so it is filled and not replaced
            for entry in list(unpacked.iterdir()):
                entry.rename(folder / entry.name)
        else:
            unpacked.rename(folder)
    row = {"name": name, "folder": str(folder), "files": count, "licence": corpus.licence, "citation": corpus.citation}
    return pa.Table.from_pylist([row])


def _download(url: str, target: Path) -> None:
    with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response, target.open("wb") as file:
        size = response.length
        with progress("Downloading", size or 0) as advance:
            while block := response.read(1 << 20):
                file.write(block)
                advance(len(block) if size else 0)
        if size and file.tell() < size:
            raise VersestoreError("the download broke off. Try again")


def _unpack(path: Path, pattern: str, folder: Path) -> int:
    count = 0
    with open_archive(path) as archive:
        for member in archive.infolist():
            # The archive holds one folder, named after the repository and its commit.
            found = re.fullmatch(pattern, member.filename.partition("/")[2])
            if found and not any(part.startswith(".") for part in found[1].split("/")):
                target = folder / re.sub(r'[<>:"\\|?*\x00-\x1f]', "_", found[1])  # Windows allows none of these
                target.parent.mkdir(parents=True, exist_ok=True)
                with archive.open(member) as source, target.open("wb") as file:
                    shutil.copyfileobj(source, file)
                count += 1
    if not count:
        raise VersestoreError("the corpus's files are no longer where they were in the repository")
    return count
