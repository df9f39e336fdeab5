"""Reads authors, works and titles from the way that files are laid out and named."""

import os
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from versestore.corpus.intake.finding import GivenPath, InputFile, shown
from versestore.corpus.intake.metadata import known_author
from versestore.plugin import tidy
from versestore.plugin.registry import registry

# Words that name a kind of folder or of text, and so no person.
_GENERIC = re.compile(
    r"corp(?:us|ora)|korpus|(?:poem|text|file|sonnet|novel|play|song|ballad|ode|book|work|verse|author|sample)s?"
    r"|(?:example|document|download|source|candidate|collection|draft|letter|chapter|canto|part|input)s?|poets|poetry"
    r"|data(?:set)?|prose|known|train(?:ing)?|test(?:ing)?|primary|secondary|reference|set|new|old|my|the|all|misc"
    r"|txt|docx|xml|tei|plain|raw|clean|desktop|dropbox|onedrive|temp|tmp|archive|backup|project|folder|level|main|master"
    r"|html|epub|ebooks?|gutenberg|wikisource|antholog(?:y|ies)"
    r"|básn[ěi]|texty|gedichte?|texte|poemas?|textos|sonetos?|po[eè]mes?|po[eé]si[ae]s?|textes|sonetti"
    r"|стихи|стихотворения|тексты|корпус"
)
DISPUTED_FOLDER = re.compile(
    r"unknowns?|disputed|dubia|dubious|doubtful|questioned|mystery|unbekannt|neznám[ýéá]|sporné|desconocidos?"
    r"|inconnue?s?|douteux|ignot[oi]|dubbie|неизвестн(?:ый|ые|ое)|спорн(?:ые|ое)|дубиа"
)
_UNKNOWN = re.compile(rf"{DISPUTED_FOLDER.pattern}|anon(?:ym(?:ous|a|es)?)?|an[oó]nim(?:os?|i)|unattributed")


@dataclass(frozen=True)
class Filing:
    """What a file's place and name say about its poems."""

    name: str
    """Its path from the given folder, which is the source id of a poem that has no other."""
    corpus: str
    title: str | None = None
    author: str | None = None
    work: str | None = None
    sure: bool = False
    """The author, or the lack of one, follows from the layout as a whole and not from one folder's name."""
    reference: bool = False
    """It lies in a folder called reference, whose texts stand for strangers."""
    disputed: bool = False
    """It lies in a folder for texts to attribute, so no author that it names may make it a known text."""
    filed: bool = False
    """It is one of the files that the user has put under this author, or under none."""

    def overrules(self, author: str) -> bool:
        """Whether a book's own author yields to its place, which may hide the name or spell it for all its files."""
        names = {word.casefold() for word in _words(self.author or "") if len(word) > 2}
        return self.filed or any(word.casefold() in names for word in _words(author))


def place_files(
    given: Sequence[GivenPath], is_bare: Callable[[InputFile], bool], authors: Collection[str], homes: Collection[Path]
) -> dict[str, Filing]:
    """A place for each origin. `authors` are in the store already; `homes` are folders that are not an author's."""
    folders = [path.path if path.is_folder else path.path.parent for path in given]
    nested = {folder: _has_subfolders(folder) for folder in set(folders)}
    nested |= {path.path: any(f.path.parent != path.path for f in path.files) for path in given if path.is_folder}
    textual = {folder for path, folder in zip(given, folders, strict=True) if any(map(is_bare, path.files))}
    siblings = Counter(folder.parent for folder in textual if not _is_generic(folder.name))
    flat_siblings = {folder.parent for folder in textual if not nested[folder] and _may_be_author(folder.name)}

    def beside_authors(folder: Path) -> bool:
        return siblings[folder.parent] > 1 and folder.parent in flat_siblings and not _is_generic(folder.name)

    def is_authors(folder: Path) -> bool:
        name = _name(folder)
        alone = not nested[folder] and folder not in homes and _looks_like_a_name(name)
        return folder in textual and (name in authors or _is_unknown(name) or beside_authors(folder) or alone)

    roots = {folder: folder.parent if is_authors(folder) else folder for folder in set(folders)}
    top = Path(os.path.commonpath(list(roots.values()))) if len({root.anchor for root in folders}) == 1 else None
    in_folder = Counter(folders)
    places = {}
    for path, folder in zip(given, folders, strict=True):
        root = roots[folder]
        named_alone = not path.is_folder and in_folder[folder] == 1 and folder not in textual
        corpus = _name(path.path.with_suffix("") if named_alone else root) or "corpus"
        start = _inside_wrapper(path) if root == folder else root
        in_folders: dict[tuple[str, ...], Filing] = {}
        for file in path.files:
            parts = file.path.parts
            if (inside := parts[len(start.parts) : -1]) not in in_folders:
                between = [_name(Path(part)) for part in inside]
                place = _by_folders(Filing("", corpus), between)
                outermost = [name.lower() for name in (_name(folder) * path.is_folder, *between[:1])]
                disputed = any(map(DISPUTED_FOLDER.fullmatch, outermost))
                sure = place.sure and (root == folder or beside_authors(folder))
                filed = sure or (place.sure and place.author is None)
                reference = "reference" in outermost
                in_folders[inside] = replace(place, sure=sure, reference=reference, disputed=disputed, filed=filed)
            name = "/".join(parts[len((top or root).parts) :])
            places[file.origin] = replace(in_folders[inside], name=tidy(shown(name)))
    by_folder = defaultdict(list)
    for file in (file for path in given for file in path.files if is_bare(file)):
        by_folder[file.path.parent].append(file)
    beside_folders = {folder.parent for folder in by_folder if not _is_unknown(_name(folder))}
    for folder, files in by_folder.items():
        _by_names(places, files, authors, loose=folder in beside_folders or _has_subfolders(folder))
    return places


def fuller_name(author: str, folder: Path) -> str:
    """A lone surname, completed from its folder's name if the folder beside it holds a namesake."""
    words = _words(folder.name)
    if " " in author or len(words) < 2 or author not in words or any(map(_is_generic, words)):
        return author
    namesakes = {tuple(other) for other in _folder_names(folder.parent) if author in other}
    return " ".join(words) if len(namesakes) > 1 else author


def _folder_names(parent: Path) -> list[list[str]]:
    archive = next((path for path in (parent, *parent.parents) if path.is_file()), None)
    inside = "".join(f"{part}/" for part in parent.relative_to(archive).parts) if archive else ""
    listed = zipfile.Path(archive, inside) if archive else parent
    return [_words(entry.name) for entry in listed.iterdir() if entry.is_dir()] if listed.exists() or archive else []


def _name(path: Path) -> str:
    return tidy(shown(path.stem if path.suffix.lower() == ".zip" else path.name))


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", tidy(shown(name))))


def _is_generic(name: str) -> bool:
    words = _words(name)
    # `author1` and `author2` are two people.
    numbered = re.fullmatch(r"(?:author|candidate)[\W_]*\d+", name.lower())
    return bool(words) and not numbered and all(_GENERIC.fullmatch(x.lower()) or _is_language(x) for x in words)


def _is_language(word: str) -> bool:
    """Its English name, or its code if it has a folder: the many other codes could be an author's initials."""
    languages = registry().items["language"].values()
    return any(word.lower() in (*known.aliases[:1], known.package and known.name) for known in languages)


def names_a_role(name: str) -> bool:
    """Whether a folder of this name holds the disputed texts, or those that stand for strangers."""
    return name.lower() == "reference" or _is_unknown(name)


def _is_unknown(name: str) -> bool:
    return known_author(name) is None or any(_UNKNOWN.fullmatch(word.lower()) for word in _words(name))


def _may_be_author(name: str) -> bool:
    return not _is_generic(name) and not _is_unknown(name)


def _looks_like_a_name(name: str) -> bool:
    long_words = [word for word in map(str.lower, _words(name)) if len(word) > 2 and word != "author"]
    # After a forename, French or English is a surname.
    generic = any(map(_GENERIC.fullmatch, long_words)) or any(map(_is_language, long_words[:1]))
    return name[:1].isupper() and not re.search(r"\d", name) and not generic


def _has_subfolders(folder: Path) -> bool:
    """Whether it has folders that may be authors'."""
    names = (entry.name for entry in folder.iterdir() if entry.is_dir()) if folder.is_dir() else ()
    return any(not name.startswith((".", "_")) and not _is_unknown(name) for name in names)


def _inside_wrapper(given: GivenPath) -> Path:
    """An archive usually holds the one folder that was packed, which is no author's if it has folders itself."""
    depth = len(given.path.parts)
    inside = [file.path.parts[depth:] for file in given.files if file.archive == given.path]
    if inside and len({parts[0] for parts in inside}) == 1:
        packed = inside[0][0]
        if max(map(len, inside)) > 2 or (len(inside[0]) == 2 and not _looks_like_a_name(packed)):
            return given.path if _is_unknown(packed) else given.path / packed
    return given.path if given.is_folder else given.path.parent


def _by_folders(place: Filing, folders: list[str]) -> Filing:
    named = [name for name in folders if not _is_generic(name)]
    if not named:
        return place
    work = next(iter(folders[folders.index(named[0]) + 1 :]), None)
    return replace(place, author=None if any(map(_is_unknown, named)) else named[0], work=work, sure=True)


def _by_names(places: dict[str, Filing], files: list[InputFile], authors: Collection[str], loose: bool) -> None:
    """Titles from the names of one folder's files, and authors too if they are named `Author_Title`, as for stylo."""
    stems = [tidy(shown(file.path.stem)) for file in files]
    parts = [re.fullmatch(r"([^\W\d_][^_]*)_(.+)", stem) for stem in stems]
    prefixes = Counter(part[1] for part in parts if part and not _is_generic(part[1]))
    # Titles such as Holy_Thursday and Infant_Joy have the same shape, but seldom open with the same word.
    throughout = prefixes.total() == len(files) and len(prefixes) > 1
    for file, stem, part in zip(files, stems, parts, strict=True):
        place = places[file.origin]
        if part and part[1] in prefixes:
            if place.author is None:
                stylo = not place.sure and not loose and (throughout or part[1][0].isupper() or part[1] in authors)
                stylo = stylo and not _is_unknown(_name(file.path.parent))
            else:
                repeated = throughout and len(prefixes) < len(files)
                stylo = part[1] == place.author or (not place.sure and place.author not in authors and repeated)
            if stylo:
                author, stem = None if _is_unknown(part[1]) else part[1], part[2]
                place = replace(place, author=author, sure=True, filed=author is None or prefixes[part[1]] > 1)
        places[file.origin] = replace(place, title=tidy(stem.replace("_", " ")) or None)
