"""What the page is sent: the API's own answers, and which cells the visitor has changed."""

from data_cleaning_env.play.episode import CleaningEpisode
from dataops_core.episode import Step
from dataops_core.family import Family
from dataops_core.schemas import Json
from dataops_core.task import Task
from dataops_env.server.sessions.hosting import Game
from dataops_env.web.boards import board_url

_MOST_RESULT_ROWS = 200


def task_json(task: Task, family: Family) -> Json:
    return {
        **task.describe(),
        "starter": task.starter,
        "agents": family.agent_names,
        "board": board_url(family),
        "action_specs": [
            {"name": each.name, "description": each.description, **each.parameters()}
            for each in task.actions
        ],
    }


async def frame(game: Game, family: Family, step: Step, action: Json | None) -> Json:
    observation = step.observation
    # Only a built-in board says what these fields hold.
    result = observation.get("query_result") if isinstance(family.board, str) else None
    if result and len(result["rows"]) > _MOST_RESULT_ROWS:
        result.update(rows=result["rows"][:_MOST_RESULT_ROWS], cut=True)
    records = observation.get("records") if family.board == "cleaning" else None
    return {
        "action": action,
        "observation": observation,
        "reward": step.reward,
        "done": step.done,
        "invalid": step.was_invalid,
        "edits": await game.read(_edits, records) if records and action else {},
    }


def _edits(episode: CleaningEpisode, records: list[Json]) -> Json:
    """For each record, the old values of its changed cells and whose duplicate it is said to be."""
    originals = {later: first for first, later in episode.marks()}
    return {
        str(record["id"]): {
            "was": {
                column: value
                for column, value in episode.record_at_start(record["id"]).items()
                if value != record[column]
            },
            "duplicate_of": originals.get(record["id"]),
        }
        for record in records
    }
