"""Each argument of the released functions, classes and methods is documented."""

import dataclasses
import inspect
import re
from importlib import import_module

import pytest
from openenv.core.env_server.types import Action, Observation, State
from pydantic import BaseModel

from tests.release import golden

OUR_PACKAGES = ("data_cleaning_env", "dataops_core", "dataops_env", "pipeline_debug_env")
RELEASED = [
    (module, name)
    for module, *names in map(str.split, (golden.FOLDER / "imports.txt").read_text().splitlines())
    for name in names
]


def is_ours(thing):
    return getattr(thing, "__module__", "").partition(".")[0] in OUR_PACKAGES


def undocumented(function, docstring):
    section = re.search(r"^Args:\n((?: .*\n?)+)", inspect.cleandoc(docstring or ""), re.MULTILINE)
    documented = re.findall(r"^    \**(\w+): \S", section[1] if section else "", re.MULTILINE)
    arguments = set(inspect.signature(function).parameters) - {"self", "cls"}
    # Both ways, so that a removed argument leaves no line behind.
    return sorted(arguments.symmetric_difference(documented))


def gaps(thing):
    if inspect.isfunction(thing):
        yield from undocumented(thing, thing.__doc__)
    if not inspect.isclass(thing):
        return
    # OpenEnv's types are the wire's fields, which GET /schema and the manual describe.
    if issubclass(thing, (Action, Observation, State)):
        return
    if issubclass(thing, BaseModel):
        yield from (name for name, field in thing.model_fields.items() if not field.description)
    elif dataclasses.is_dataclass(thing) or issubclass(thing, tuple):
        yield from undocumented(thing, thing.__doc__)
    elif is_ours(thing.__init__):
        yield from undocumented(thing.__init__, thing.__init__.__doc__)
    for name, method in inspect.getmembers(thing, inspect.isroutine):
        if not name.startswith("_") and is_ours(method):
            yield from (f"{name}({each})" for each in undocumented(method, method.__doc__))


@pytest.mark.parametrize(("module", "name"), RELEASED)
def test_every_argument_is_documented(module, name):
    if module.endswith(".inspect"):
        pytest.importorskip("inspect_ai")
    assert list(gaps(getattr(import_module(module), name))) == []


def test_a_missing_or_stale_argument_is_noticed():
    def example(kept, missing):
        """Does nothing.

        Args:
            kept: Is documented.
            stale: Is no argument.
        """

    assert list(gaps(example)) == ["missing", "stale"]
