import pickle
from typing import Literal

import pytest
from jsonschema import Draft202012Validator
from pydantic import BaseModel, Field

from dataops_core.actions import ActionSpec, action_json, merged_actions, parse_action
from dataops_core.errors import InvalidAction
from dataops_core.schemas import ActionFields


class Point(BaseModel):
    x: float
    label: str = "none"


class Tree(BaseModel):
    children: list["Tree"]


class Action(ActionFields):
    points: list[Point] | None = Field(None, max_length=2, description="where")
    weights: dict[str, int] | None = None
    closed: bool | None = None
    scale: float | None = None
    side: Literal["left", "right"] | None = None
    count: int = 0
    tree: Tree | None = None


DRAW = ActionSpec.of(
    Action, "draw", "Draw.", (), ("points", "weights", "closed", "scale", "side", "count")
)


def parsed(spec=DRAW, **arguments):
    return parse_action({"action_type": "draw", **arguments}, {"draw": spec})[1]


@pytest.mark.parametrize(
    ("name", "sent", "read"),
    [
        ("points", [{"x": 1}], [{"x": 1.0, "label": "none"}]),
        ("points", '[{"x": 1.5, "label": "a"}]', [{"x": 1.5, "label": "a"}]),
        ("points", (), []),
        ("weights", {"a\\u0000": 2}, {"a\\u0000": 2}),
        ("closed", False, False),
        ("closed", "true", True),
        ("scale", 2, 2.0),
        ("scale", "0.5", 0.5),
        ("side", "left", "left"),
        ("count", "3", 3),
    ],
)
def test_an_argument_is_read_as_its_type(name, sent, read):
    found = parsed(**{name: sent})[name]
    assert (found, type(found)) == (read, type(read))
    Draft202012Validator(DRAW.parameters()).validate({name: found})


@pytest.mark.parametrize(
    ("name", "sent", "message"),
    [
        ("points", [{"x": "far"}], r"points\[0\]\['x'\].*valid number"),
        ("points", [{"x": 1, "y": 2}], r"\['y'\].*not permitted"),
        ("points", [{"x": 1}] * 3, "at most 2"),
        ("points", [{"x": 1, "label": "a\0"}], "NUL"),
        ("points", [{"x": 1, "label": "\ud800"}], "plain JSON"),
        ("points", "[{", "valid array"),
        ("weights", {"a": True}, "valid integer"),
        ("weights", {"a": 2**70}, "valid integer"),
        ("weights", {"a": object()}, "plain JSON"),
        ("closed", 1, "valid boolean"),
        ("scale", float("nan"), "plain JSON"),
        ("scale", True, "valid number"),
        ("side", "up", "'left' or 'right'"),
    ],
)
def test_a_wrong_value_is_an_invalid_action_that_says_where(name, sent, message):
    with pytest.raises(InvalidAction, match=message):
        parsed(**{name: sent})


def test_a_typed_action_and_a_pickled_spec_read_the_same():
    sent = action_json(Action(points=[Point(x=2)]))
    assert parsed(pickle.loads(pickle.dumps(DRAW)), **sent) == parsed(points=[{"x": 2}])


def test_the_brief_and_the_tool_schema_give_the_shapes():
    assert DRAW.signature == (
        "draw(points?: [{x: number, label?: string}, ...], weights?: {key: integer, ...}, "
        'closed?: boolean, scale?: number, side?: "left" | "right", count?)'
    )
    points = DRAW.parameters()["properties"]["points"]
    assert (points["description"], points["items"]["required"]) == ("where", ["x"])


def test_a_type_that_contains_itself_is_refused_at_once():
    with pytest.raises(TypeError, match="Tree contains itself"):
        ActionSpec.of(Action, "grow", "Grow.", ("tree",))


def test_actions_of_one_name_merge_into_a_tool_that_admits_each():
    first = ActionSpec.of(Action, "draw", "First.", ("count", "side"))
    second = ActionSpec.of(Action, "draw", "Second.", ("count", "closed"))
    (merged,) = merged_actions([first, second])
    assert (merged.description, merged.parameters()["required"]) == ("First.", ["count"])
    assert list(merged.parameters()["properties"]) == ["count", "side", "closed"]
