"""What an episode pays, and its grade."""

from dataops_core.schemas import Json
from pipeline_debug_env.dag.pipeline import Incident

SUBMIT_REWARDS = (1.0, 0.5, 0.25)
FAR_SUBMIT_REWARD = -0.5
FIRST_VISIT_REWARD = 0.2
FIRST_CHECK_REWARD = 0.1
REPEAT_REWARD = -0.1
INVALID_ACTION_REWARD = -0.2
SCORE_LOST_PER_EDGE = 0.5


def submit_reward(distance: int) -> float:
    return SUBMIT_REWARDS[distance] if distance < len(SUBMIT_REWARDS) else FAR_SUBMIT_REWARD


def grade(incident: Incident, submitted: str | None, solved: bool) -> Json:
    pipeline = incident.pipeline
    distance = None if submitted is None else pipeline.distance(submitted, incident.root)
    return {
        "score": 0.0 if distance is None else max(0.0, 1 - SCORE_LOST_PER_EDGE * distance),
        "outcome": float(solved),
        "submitted": submitted,
        "root_cause": incident.root,
        "fault_type": incident.fault_type,
        "distance": distance,
        "explanation": incident.explanation,
        "path": pipeline.path_to_output(incident.root),
    }


def summary(grade: Json) -> str:
    distance = "nothing submitted" if grade["distance"] is None else grade["distance"]
    return (
        f"Final score: {grade['score']:.4f} | Outcome: {grade['outcome']:g} | "
        f"Root cause: {grade['root_cause']} ({grade['fault_type']}) | Distance: {distance} | "
        f"{grade['explanation']}"
    )


def grading() -> Json:
    """The rules, as GET /grader gives them."""
    return {
        "description": "Grades the submitted node by its distance from the root cause, counted "
        "along edges in either direction. A dbt project is graded by the faults that are mended.",
        "scoring": {
            "score": f"max(0, 1 - {SCORE_LOST_PER_EDGE} x distance); 0 with no submission",
            "outcome": "1 for the exact node, otherwise 0. A fix must also give the right "
            "rows, in every column of the repaired node and in the output, on loads that the "
            "agent never saw.",
            "dbt_outcome": "On a dbt project, where score is the same: max(0, (faults mended - "
            "models damaged) / faults). Each edited model runs on right inputs, on the visible "
            "rows and on hidden ones, and is judged by the rows that it gives.",
        },
        "classic_rewards": {
            **{f"submit_at_distance_{n}": reward for n, reward in enumerate(SUBMIT_REWARDS)},
            "submit_further_away": FAR_SUBMIT_REWARD,
            "first_visit": FIRST_VISIT_REWARD,
            "first_check_of_visited_node": FIRST_CHECK_REWARD,
            "repeated_visit_or_check": REPEAT_REWARD,
            "invalid_action": INVALID_ACTION_REWARD,
        },
    }
