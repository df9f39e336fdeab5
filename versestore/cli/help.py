"""Lists commands by the job that they do, the main ones first."""

import inspect
from collections.abc import Mapping
from typing import Any, TypeVar

import typer
from typer.core import TyperGroup

JOBS = {
    "Main commands": "run open fetch ingest annotate info show sql train attribute explain evaluate report",
    "Ask more about authorship": "verify rolling explore model-info",
    "Find other evidence": "search parallels date",
    "Keep a corpus": "describe edit authors duplicates remove export compact",
    "Check and improve the annotation": "audit correct corrections retrain",
    "Count features and repeat experiments": "features experiment",
    "Plugins": "plugins check-tagger",
}

Command = TypeVar("Command")


def by_job(commands: Mapping[str, Command]) -> dict[str, dict[str, Command]]:
    left = dict(commands)
    jobs = {job: {name: left.pop(name) for name in names.split() if name in left} for job, names in JOBS.items()}
    return jobs | ({"Other commands": left} if left else {})


class Commands(TyperGroup):
    """Shows each command's summary whole, where Typer would cut it short."""

    def sections(self) -> Mapping[str, Mapping[str, Any]]:
        return {"Commands": self.commands}

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for heading, commands in self.sections().items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), _summary(command)) for name, command in commands.items()])


class CommandsByJob(Commands):
    def sections(self) -> Mapping[str, Mapping[str, Any]]:
        return by_job(self.commands)


def add_group(app: typer.Typer, name: str, summary: str) -> typer.Typer:
    """A command that has commands of its own."""
    group = typer.Typer(cls=Commands, help=summary, no_args_is_help=True)
    app.add_typer(group, name=name)
    return group


def _summary(command: Any) -> str:
    paragraph = " ".join(inspect.cleandoc(command.help or "").split("\n\n")[0].split())
    return paragraph.split(". ")[0].rstrip(".") + "."
