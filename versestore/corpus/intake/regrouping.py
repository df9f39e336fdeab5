"""Makes a file's poems again from its stretches, once a user has ruled on some. No other stretch changes its role."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from versestore.corpus.intake.poems import split_lines
from versestore.corpus.intake.stretches import DESCRIBING, STORED, Ruling, Stretch, attach, give_poems, list_stretches
from versestore.plugin import Poem, PoemGroup, Source
from versestore.plugin.sentences import split_sentences


@dataclass
class _Line:
    stretch: Stretch
    origin: tuple[int, int] | None
    """The poem and the line that the reader made of it."""
    speaker: str | None
    parted: bool
    """A stanza ends before it, whatever else is ruled."""


@dataclass
class _Unit:
    """A poem, or a scene with its verse and its prose."""

    ruled: dict[str, str | None] = field(default_factory=dict)
    """Its title and author, where the user has had a say."""
    lines: list[_Line] = field(default_factory=list)


def obey(
    rulings: Sequence[Ruling], read: Iterable[Poem | PoemGroup], source: Source
) -> tuple[list[Poem], list[Stretch]]:
    """The poems and stretches as ruled. What the source has set aside is brought into line."""
    poems = [poem for found in read for poem in _ungrouped(found)]
    stretches = list_stretches(poems, source)
    if lost := attach(rulings, stretches):
        source.notes.append(f"rulings on text that it no longer holds have no effect: {len(lost)}")
    if len(lost) == len(rulings):
        return poems, stretches
    made: list[Poem] = []
    base, ids = poems[0] if poems else Poem(""), set[str | int | None]()
    for unit in _units(stretches, poems):
        for kind in STORED:
            if lines := [line for line in unit.lines if line.stretch.role == kind]:
                base = next((poems[x.origin[0]] for x in (*lines, *unit.lines) if x.origin), base)
                made.append(replace(_poem(base, lines, poems), id=None if base.id in ids else base.id))
                ids.add(base.id)
                for name, value in unit.ruled.items():
                    setattr(made[-1], name, value)
                for at, line in enumerate(lines):
                    line.stretch.poem, line.stretch.line = len(made) - 1, at
    give_poems(stretches)
    source.aside[:] = [
        (role, " ".join(stretch.text for stretch in group))
        for role, group in groupby(stretches, lambda stretch: stretch.role)
        if role not in (*STORED, *DESCRIBING, "line number")
    ]
    return made, stretches


def _ungrouped(found: Poem | PoemGroup) -> Iterator[Poem]:
    if isinstance(found, Poem):
        yield found
        return
    start = 0
    for poem in found.poems:
        end = start + len(split_lines(poem.text)[0])
        lists = {name: column[start:end].to_pylist() for name, column in found.lists.items()}
        yield replace(poem, annotation={**poem.annotation, **lists})
        start = end


def _units(stretches: Sequence[Stretch], poems: Sequence[Poem]) -> list[_Unit]:
    """Give each stretch its ruled role, and each line its unit and its speaker."""
    scenes = [(poem.work, poem.title, poem.meta) if any(poem.speakers or ()) else at for at, poem in enumerate(poems)]
    homes = [
        at - (at > 0 and scenes[at - 1] == scenes[at] and x.kind != poems[at - 1].kind) for at, x in enumerate(poems)
    ]
    units: list[_Unit] = [_Unit()]
    home, speaker, said, author = None, None, False, dict[str, str | None]()
    parted = False
    for stretch in stretches:
        was, ruling = stretch.role, stretch.ruling or Ruling("")
        role = stretch.role = ruling.role or was
        starts = stretch.poem is not None and was != "author" and home != homes[stretch.poem]
        if starts and stretch.poem is not None:
            home = homes[stretch.poem]
        if "title" in (was, role) and was != role:
            starts = role == "title" or (starts and role not in STORED)
        if (starts if ruling.starts is None else ruling.starts) and units[-1].lines:
            units.append(_Unit({} if starts and role == was else {"title": None}))
            speaker, said = (None, False) if starts else (speaker, said)
        unit, name = units[-1], stretch.text.strip(" .:,_")
        if role == "title" != was or (was == "title" != role and not unit.lines and not unit.ruled.get("title")):
            unit.ruled["title"] = stretch.text if role == "title" else None
        if "author" in (was, role) and was != role:
            author = {"author": name if role == "author" else author.get("author")}
        if "speaker" in (was, role):
            speaker, said = name if role == "speaker" else speaker, was != role
        parted = parted or (stretch.opens and was in (*STORED, "title"))
        if role in STORED:
            origin = None if stretch.poem is None or stretch.line is None else (stretch.poem, stretch.line)
            if origin and not said:
                speakers = poems[origin[0]].speakers
                speaker = speakers[origin[1]] if speakers else None
            unit.lines.append(_Line(stretch, origin, speaker, parted))
            unit.ruled, author, parted = unit.ruled | author, {}, False
    units[-1].ruled |= author
    return units


def _poem(base: Poem, lines: list[_Line], poems: Sequence[Poem]) -> Poem:
    kind, rows, text = lines[0].stretch.role, list[_Line](), list[str]()
    # Printed lines that become prose are cut into sentences.
    for loose, group in groupby(
        lines, lambda x: kind == "prose" and not (x.origin and poems[x.origin[0]].kind == kind)
    ):
        runs: list[list[_Line]] = []
        for line in group:
            if not loose or not runs or line.stretch.opens:
                runs.append([])
            runs[-1].append(line)
        for run in runs:
            whole = " ".join(line.stretch.text for line in run)
            sentences = split_sentences(whole) if loose else [whole]
            # A verse that was taken for something else goes on with its stanza.
            apart = run[0].parted or (run[0].stretch.opens and (loose or not rows or not rows[-1].origin))
            text += [""] * bool(apart) + sentences
            rows += [run[0]] * len(sentences)

    def marks(name: str) -> list[str | None]:
        given = [(getattr(poems[x.origin[0]], name), x.origin[1]) if x.origin else (None, 0) for x in rows]
        return [values[at] if values else None for values, at in given]

    origins = [line.origin for line in rows]
    base_no = origins[0] and poems[origins[0][0]] is base and origins[0][0]
    intact = kind == base.kind and origins == [(base_no, at) for at in range(len(split_lines(base.text)[0]))]
    return replace(
        base,
        text="\n".join(text).strip(),
        kind=kind,
        annotation=base.annotation if intact else {},
        speakers=[line.speaker for line in rows],
        labels=marks("labels"),
        shared=None if base.shared is None else list(map(bool, marks("shared"))),
        places=None,
    )
