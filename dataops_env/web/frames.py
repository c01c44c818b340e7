"""What the page is sent: the API's own answers, and which cells the visitor has changed."""

from data_cleaning_env.play.episode import CleaningEpisode
from dataops_core.episode import Step
from dataops_core.schemas import Json
from dataops_core.task import Task
from dataops_env.server.sessions.hosting import Game

_MOST_RESULT_ROWS = 200


def task_json(task: Task) -> Json:
    return {**task.describe(), "starter": task.starter}


async def frame(game: Game, step: Step, action: Json | None) -> Json:
    observation = step.observation
    result = observation.get("query_result")
    if result and len(result["rows"]) > _MOST_RESULT_ROWS:
        result.update(rows=result["rows"][:_MOST_RESULT_ROWS], cut=True)
    records = observation.get("records")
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
