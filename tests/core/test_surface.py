"""What a newcomer meets: the help, the names of the API, and their types."""

import ast
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from typer.main import get_command

import versestore
from versestore.cli import app

ROOT = Path(__file__).parents[2]


def test_help_opens_with_the_main_commands_and_gives_every_command_a_job(cli):
    sections = cli("--help").stdout.split("\n\n")
    main = next(section for section in sections if not section.startswith(("Usage", " ", "Options")))
    assert main.startswith("Main commands") and len(re.findall(r"(?m)^  \w", main)) == 13
    assert not any(section.startswith("Other commands") or "..." in section for section in sections[1:])


def test_help_loads_no_heavy_library():
    code = "import sys, versestore.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"duckdb", "numpy", "pyarrow", "pandas", "sklearn", "matplotlib", "rich"} & set(loaded)


def test_every_public_name_loads():
    assert all(callable(getattr(versestore, name)) for name in versestore.__all__)
    assert not hasattr(versestore, "trian")


def test_a_type_checker_knows_the_names_and_their_parameters(tmp_path):
    program = tmp_path / "program.py"
    program.write_text("import versestore\nversestore.trian\nversestore.VersestoreError('a').nothing\nversestore.train")
    # Only the stub and one small module are followed, which takes a tenth of the time.
    sources = [ROOT / "versestore" / "__init__.pyi", ROOT / "versestore" / "runtime" / "errors.py"]
    options = ["--follow-imports=skip", "--config-file=", f"--cache-dir={tmp_path / 'cache'}"]
    done = subprocess.run([sys.executable, "-m", "mypy", *options, program, *sources], capture_output=True, text=True)
    assert re.findall(r"program\.py:(\d+): error", done.stdout) == ["2", "3"], done.stdout


def test_no_option_is_written_out_twice():
    calls = [
        ast.unparse(node)
        for path in (ROOT / "versestore" / "cli").glob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("typer.Option", "typer.Argument")
    ]
    assert [call for call, count in Counter(calls).items() if count > 1] == []


def test_no_command_s_summary_is_cut_short(cli):
    assert "..." not in cli("experiment", "--help").stdout.partition("Commands:")[2]


def test_every_command_has_a_benchmark():
    def names(command, words=()):
        inner = getattr(command, "commands", None)
        return [x for name in inner for x in names(inner[name], (*words, name))] if inner else [" ".join(words)]

    jobs = "".join((ROOT / "benchmarks" / name).read_text(encoding="utf-8") for name in ("jobs.py", "commands.py"))
    jobs += (ROOT / "benchmarks" / "workbench.py").read_text(encoding="utf-8")
    assert [x for x in names(get_command(app)) if not re.search(rf"(?m)(^ +|[\"`]){x}[ `]", jobs)] == []
