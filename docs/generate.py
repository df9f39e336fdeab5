"""Writes the command, API and schema references from the code. Run `python docs/generate.py` after changing either."""

import ast
import inspect
import re
from collections.abc import Iterator
from enum import StrEnum
from itertools import pairwise
from pathlib import Path
from types import ModuleType
from typing import Any

import typer

import versestore
import versestore.plugin
from versestore.cli import app
from versestore.cli.help import by_job

NOTE = "`python docs/generate.py` writes this page from the code, and a test keeps it true."


def cell(text: object) -> str:
    return " ".join(str(text or "").split()).replace("|", "\\|")


def commands() -> Iterator[str]:
    yield f"# Commands\n\n{NOTE}\n"
    yield "Results go to standard output and messages to standard error. A mistake or a failure gives status 1, a"
    yield "misspelt command or option 2, and Ctrl-C 130.\n"
    for job, named in by_job(typer.main.get_command(app).commands).items():
        yield f"## {job}\n"
        for name, command in named.items():
            yield from describe_command(command, [name])


def describe_command(command: Any, path: list[str]) -> Iterator[str]:
    if hasattr(command, "commands"):
        for name, inner in command.commands.items():
            yield from describe_command(inner, [*path, name])
        return
    yield f"### {' '.join(path)}\n\n{inspect.cleandoc(command.help)}\n"
    yield "| Parameter | Meaning | Default |\n| --- | --- | --- |"
    for parameter in command.params:
        if parameter.param_type_name == "argument":
            name = parameter.name.upper() + "..." * (parameter.nargs < 0)
        else:
            choices = "|".join(type(parameter.default)) if isinstance(parameter.default, StrEnum) else ""
            value = "" if parameter.is_flag else parameter.metavar or choices or parameter.name.upper()
            name = f"{'/'.join(parameter.opts + parameter.secondary_opts)} {value}" + "..." * parameter.multiple
        default = "required" if parameter.required else "" if parameter.default in (None, ()) else parameter.default
        yield f"| `{cell(name)}` | {cell(parameter.help)} | {cell(default if default is False else str(default))} |"
    yield ""


def api() -> Iterator[str]:
    yield f"# Python API\n\n{NOTE}\n"
    yield "A `store` argument is a path or an open `Store`. Tables are Arrow tables; `.to_pandas()` makes a data frame."
    yield "Where files of poems or metadata are taken, so is a data frame. In a notebook, results show themselves."
    yield "A user's mistake raises `VersestoreError`. Messages go to the `versestore` logger.\n"
    for module in (versestore, versestore.plugin):
        yield from describe_module(module)


def describe_module(module: ModuleType) -> Iterator[str]:
    yield f"## {module.__name__}\n"
    for name in module.__all__:
        item = getattr(module, name)
        if inspect.isclass(item) or inspect.isfunction(item):
            yield f"### {name}\n\n```text\n{name}{signature(item)}\n```\n\n{inspect.cleandoc(item.__doc__)}\n"
        if inspect.isclass(item):
            members = {key: value for key, value in vars(item).items() if key[0] != "_"}
            lines = [f"- `{key}`: {cell(text)}" for key, text in described_fields(item) if key[0] != "_"]
            lines += [
                f"- `{key}{signature(value)}`: {cell(value.__doc__)}"
                for key, value in members.items()
                if (inspect.isfunction(value) or isinstance(value, property)) and value.__doc__
            ]
            yield from [*lines, ""] if lines else ()


def described_fields(cls: type) -> Iterator[tuple[str, object]]:
    """Python keeps no docstring for a field, so they are read from the source."""
    for definition in ast.walk(ast.parse(inspect.getsource(cls))):
        for field, after in pairwise(definition.body if isinstance(definition, ast.ClassDef) else ()):
            if isinstance(field, ast.AnnAssign) and isinstance(after, ast.Expr):
                yield ast.unparse(field.target), ast.literal_eval(after.value)


def signature(item: Any) -> str:
    """Names and defaults alone, since Python versions print annotations differently."""
    if isinstance(item, property) or (inspect.isclass(item) and issubclass(item, Exception)):
        return ""
    parameters = [
        p.replace(annotation=p.empty) for p in inspect.signature(item).parameters.values() if p.name != "self"
    ]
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
    return {Path(__file__).with_name(f"{page.__name__}.md"): "\n".join(page()) for page in (commands, api, schema)}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
