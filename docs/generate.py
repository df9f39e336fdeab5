"""Writes the command, API and schema references from the code. Run `python docs/generate.py` after changing either."""

import ast
import inspect
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from enum import StrEnum
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import typer

import versestore
import versestore.plugin
from versestore.cli import app
from versestore.cli.help import by_job

NOTE = "`python docs/generate.py` writes this page from the code, and a test keeps it true."
SHARED_USES = 3
PROPERTIES = (property, cached_property)
API_OPENING = """Every command is a function, and its options are that function's arguments. To begin:

```python
import versestore

versestore.ingest("poems.duckdb", "examples")
versestore.annotate("poems.duckdb")
metres = versestore.sql("poems.duckdb", "SELECT metre, count(*) FROM lines GROUP BY metre").to_pandas()
model = versestore.train("poems.duckdb", "hands.model")
verdicts = versestore.attribute("poems.duckdb", model).to_pandas()
```

- A `store` argument is a path or an open `Store`. Where files of poems or metadata are taken, so is a data frame.
- Tables are Arrow tables, and `.to_pandas()` makes a data frame of one. In a notebook, results show themselves.
- A user's mistake raises `VersestoreError`. Messages go to the `versestore` logger.
"""
# Each heading, with the packages whose names stand under it.
API_TOPICS = {
    "Texts and stores": ("corpus", "store", "queries", "runtime", "workbench"),
    "Annotating and checking": ("annotation", "audit", "plugin"),
    "Attributing and describing": ("stylometry.attribution", "report", "stylometry.exploring"),
    "Concordances, parallels and dates": ("searching", "stylometry.dating"),
    "Features": ("stylometry.features",),
    "Experiments and studies": ("stylometry", "studies"),
}


def cell(text: object) -> str:
    return " ".join(str(text or "").split()).replace("|", "\\|")


def commands() -> Iterator[str]:
    jobs = {job: dict(leaves(named)) for job, named in by_job(typer.main.get_command(app).commands).items()}
    uses = Counter(entry(one) for named in jobs.values() for command in named.values() for one in command.params)
    # An option is explained once in its commonest meaning, and wherever it has another.
    usual = {found[0].split()[0]: found for found, count in uses.most_common()[::-1] if count >= SHARED_USES}
    shared = sorted(usual.values())
    yield f"# Commands\n\n{NOTE}\n"
    yield "Results go to standard output and messages to standard error. A mistake or a failure gives status 1, a"
    yield "misspelt command or option 2, Ctrl-C 130, and `kill` 143. What stands in brackets may be left out,"
    yield "and `=` gives its default.\n"
    yield "## Shared options\n\nThese mean the same in every command that does not explain them otherwise.\n"
    yield "| Option | Meaning |\n| --- | --- |"
    yield from (f"| `{cell(name)}` | {meaning} |" for name, meaning in shared)
    for job, named in jobs.items():
        yield f"\n## {job}"
        for name, command in named.items():
            usage = " ".join([name, *map(in_usage, command.params)])
            yield f"\n### {name}\n\n{inspect.cleandoc(command.help)}\n\n`{usage}`"
            own = [f"- `{name}`: {text}" for name, text in map(entry, command.params) if (name, text) not in shared]
            yield from ["", *own] if own else ()


def entry(parameter: Any) -> tuple[str, str]:
    return spelling(parameter), cell(parameter.help)


def leaves(named: Mapping[str, Any], group: str = "") -> Iterator[tuple[str, Any]]:
    for name, command in named.items():
        yield from leaves(command.commands, f"{name} ") if hasattr(command, "commands") else [(group + name, command)]


def spelling(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        return str(parameter.metavar or parameter.name.upper()) + "..." * (parameter.nargs < 0)
    choices = "|".join(type(parameter.default)) if isinstance(parameter.default, StrEnum) else ""
    value = "" if parameter.is_flag else parameter.metavar or choices or parameter.name.upper()
    return f"{'/'.join(parameter.opts + parameter.secondary_opts)} {value}".strip() + "..." * parameter.multiple


def in_usage(parameter: Any) -> str:
    if parameter.required:
        return spelling(parameter)
    name = spelling(parameter) if parameter.param_type_name == "argument" else parameter.opts[0]
    return (
        f"[{name}]"
        if parameter.default in (None, ()) or parameter.default is False
        else f"[{name}={parameter.default}]"
    )


def api() -> Iterator[str]:
    yield f"# Python API\n\n{NOTE}\n\n{API_OPENING}"
    items = {name: getattr(versestore, name) for name in versestore.__all__}
    for topic, packages in API_TOPICS.items():
        yield f"## {topic}\n"
        own = [name for name, item in items.items() if item.__module__.removeprefix("versestore.").startswith(packages)]
        for name in sorted(own, key=lambda name: (inspect.isclass(items[name]), name)):
            yield from describe_item(name, items.pop(name))
    assert not items, f"API_TOPICS has no place for {list(items)}"
    yield "## versestore.plugin\n"
    for name in versestore.plugin.__all__:
        if name != "VersestoreError":
            yield from describe_item(name, getattr(versestore.plugin, name))


def describe_item(name: str, item: Any) -> Iterator[str]:
    if inspect.isfunction(item):
        yield f"**`{name}{signature(item)}`**  \n{inspect.cleandoc(item.__doc__ or '')}\n"
    elif inspect.isclass(item):
        yield f"### {name}\n\n`{name}{signature(item)}`  \n{inspect.cleandoc(item.__doc__ or '')}\n"
        fields = dict(described_fields(item))
        members = {
            f"{key}{signature(value)}": value.__doc__
            for key, value in vars(item).items()
            if (inspect.isfunction(value) or isinstance(value, PROPERTIES)) and value.__doc__ and key not in fields
        }
        lines = [f"- `{key}`: {cell(text)}" for key, text in (fields | members).items() if key[0] != "_"]
        yield from [*lines, ""] if lines else ()


def described_fields(cls: type) -> Iterator[tuple[str, object]]:
    """Python keeps no docstring for a field, so they are read from the source."""
    for definition in ast.walk(ast.parse(inspect.getsource(cls))):
        for field, after in pairwise(definition.body if isinstance(definition, ast.ClassDef) else ()):
            if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr):
                yield ast.unparse(field.target), ast.literal_eval(after.value)


def signature(item: Any) -> str:
    """Names and defaults alone, since Python versions print annotations differently."""
    if isinstance(item, PROPERTIES) or (inspect.isclass(item) and issubclass(item, Exception)):
        return ""
    public = (p for p in inspect.signature(item).parameters.values() if p.name != "self" and p.name[0] != "_")
    parameters = [p.replace(annotation=p.empty) for p in public]
    return re.sub(r"<factory>|<function .*? at 0x\w+>", "...", str(inspect.Signature(parameters)))


def schema() -> Iterator[str]:
    yield f"# Schema\n\n{NOTE}\n"
    yield "## Layers\n"
    yield "Each layer has a view with one row a line and lists for token values, such as `layer_pos`. These are the"
    yield "fastest to query, and their columns are what taggers get and give. Those in brackets may be left out.\n"
    yield "| Layer | For each | Columns | In prose | Holds |\n| --- | --- | --- | --- | --- |"
    for layer in versestore.plugin.LAYERS.values():
        names = ", ".join(f"[`{name}`]" if column.optional else f"`{name}`" for name, column in layer.columns.items())
        yield f"| `{layer.name}` | {layer.unit} | {names} | {'yes' * layer.in_prose} | {cell(layer.description)} |"
    yield ""
    with versestore.Store() as store:
        for view, about in store.rows("SELECT view_name, comment FROM duckdb_views() WHERE comment NOTNULL ORDER BY 1"):
            yield f"## {view}\n\n{about}.\n\n| Column | Type | Meaning |\n| --- | --- | --- |"
            columns = "SELECT column_name, data_type, comment FROM duckdb_columns() WHERE table_name = ?"
            yield from (
                f"| `{name}` | {kind} | {cell(comment)} |" for name, kind, comment in store.rows(columns, [view])
            )
            yield ""


def pages() -> dict[Path, str]:
    return {
        Path(__file__).with_name(f"{page.__name__}.md"): "\n".join(page()).rstrip() + "\n"
        for page in (commands, api, schema)
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
