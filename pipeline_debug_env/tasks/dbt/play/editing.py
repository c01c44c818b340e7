"""Reads an edit, and decides whether the project can take it."""

import re

from dataops_core.engines.duckdb import engine
from dataops_core.errors import InvalidAction
from dataops_core.schemas import Json
from pipeline_debug_env.tasks.dbt.play import limits
from pipeline_debug_env.tasks.dbt.warehouse import Warehouse

_FENCE = "```"


def unfenced(sql: str) -> str:
    """Language models often put their SQL in a Markdown fence."""
    text = sql.strip()
    if len(text) < 2 * len(_FENCE) or not (text.startswith(_FENCE) and text.endswith(_FENCE)):
        return text
    return re.sub(r"\A(?:sql|duckdb)\s", "", text.strip("`"), flags=re.IGNORECASE).strip()


def edited_sql(current: str, arguments: Json) -> str:
    # Some models fill in every argument of a tool, with empty strings for those they do not mean.
    sql, old, new = arguments.get("sql"), arguments.get("old"), arguments.get("new")
    if sql and not old and not new:
        return unfenced(sql)
    if sql or not old or not old.strip() or new is None:
        raise InvalidAction("Give either sql, the whole model, or both old and new.")
    words = old.split()
    places = [found.span() for found in re.finditer(re.escape(old), current)]
    if not places and len(words) <= len(current.split()):
        # Compiled SQL has white space that nobody could be asked to copy.
        pattern = r"\s++".join(map(re.escape, words))
        places, new = [found.span() for found in re.finditer(pattern, current)], new.strip()
    if len(places) != 1:
        advice = "Give more of the text around it" if places else "Copy it from inspect_node"
        raise InvalidAction(f"old occurs {len(places)} times in the model, not once. {advice}.")
    start, end = places[0]
    return f"{current[:start]}{new}{current[end:]}"


def rebuilt(before: Warehouse, model: str, sql: str, first: Warehouse) -> Warehouse:
    """The project with an edit, built. `first` is the project as the episode began.

    Raises `InvalidAction` for a cycle, for a runaway, and for SQL that fails where the old ran.
    """
    # Were the graph turned round, a model could be graded on the right rows of its own child.
    following = {model, *before.downstream(model), *first.downstream(model)}
    if circular := sorted(following.intersection(before.upstream(engine().references(sql)))):
        raise InvalidAction(
            f"{model} cannot read {circular[0]}: a model reads neither itself nor what follows it."
        )
    after = before.with_sql({model: sql})
    descendants = before.downstream(model)
    # What the limits count is this edit's work, whatever the engine happens to hold.
    for name in (*after.parents(model), model, *descendants):
        before.failure(name)
    with engine().time_limit(limits.STATEMENT_SECONDS):
        failure = after.failure(model)
    if failure and failure[0] == model and not before.failure(model):
        raise InvalidAction(f"{failure[1]} The model was not changed.")
    if not failure and engine().shape(after[model]).row_count > limits.MAX_MODEL_ROWS:
        raise InvalidAction(f"It gives over {limits.MAX_MODEL_ROWS:,} rows. Check its joins.")
    with engine().time_limit(limits.REBUILD_SECONDS):
        for name in descendants:
            after.failure(name)
    return after
