"""Runs `dataops` in this process, which saves a second of imports for each call."""

import io
import json
import shlex
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import pytest

from dataops_env.cli import app

DATAOPS = Path(sys.executable).with_name("dataops")


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def results(self):
        return json.loads(self.out)["results"]


def dataops(line, *more, program=app):
    """`dataops("eval --agent noop --log", path)`: the line is split, the rest is not."""
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as ended:
        program([*shlex.split(line), *map(str, more)], prog_name="dataops")
    return Result(ended.value.code, out.getvalue(), err.getvalue())


def log_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def table_flag(folder, wrong="PUNE"):
    """`--table=...` for the task table:cities, whose one error is in the second record."""
    dirty, clean = folder / "dirty.csv", folder / "clean.csv"
    dirty.write_text(f"name,city\nAsha,Goa\nRavi,{wrong}\nMira,Agra\n")
    clean.write_text("name,city\nAsha,Goa\nRavi,Pune\nMira,Agra\n")
    return f"--table=cities={dirty},{clean}"
