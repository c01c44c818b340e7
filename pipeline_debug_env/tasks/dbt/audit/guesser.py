"""A guesser trained on names, SQL tokens, docs and the history. It reads no row.

It names one model, and is then given that model's right SQL.
"""

import re
from itertools import pairwise
from pathlib import Path

from dataops_core.agent import Agent, Script, ScriptedAgent
from dataops_core.episode import Episode
from dataops_core.schemas import Json
from pipeline_debug_env.agents.shortcuts.guesser import Features, guess, read_weights
from pipeline_debug_env.tasks.dbt.agents import SUBMIT
from pipeline_debug_env.tasks.dbt.incident import Incident
from pipeline_debug_env.tasks.dbt.play.episode import DbtEpisode
from pipeline_debug_env.tasks.dbt.warehouse import Warehouse

WEIGHTS_FILE = Path(__file__).with_name("guesser_weights.json")


def features(incident: Incident) -> Features:
    """Of each model behind the audited figures. All of it can be read in an episode."""
    pack, reports = incident.pack, sorted({figure.model for figure in incident.figures})
    project = Warehouse(pack.sql, {})
    behind = [project.upstream([report]) for report in reports]
    found = {}
    for model in filter(pack.sql.__contains__, project.upstream(reports)):
        tokens = re.findall(r"\w+|[^\w\s]", incident.sql(model, incident.faults))
        commits = [each for each in incident.history if each.model == model]
        marks = [
            f"model {model}",
            *(f"name {word}" for word in model.split("_")),
            *(f"doc {word}" for word in re.findall(r"[a-z]+", pack.nodes[model].description)),
            *(f"sql {token}" for token in tokens),
            *(f"sql {first} {second}" for first, second in pairwise(tokens)),
            f"behind {sum(model in each for each in behind)} of {len(reports)} reports",
            f"{model.partition('_')[0]} with {len(commits)} commits",
            *(f"commit {each.message}" for each in commits),
        ]
        found[model] = list(dict.fromkeys(marks))
    return found


def trained_guesser(episode: Episode) -> Agent:
    assert isinstance(episode, DbtEpisode)
    incident = episode.incident

    def script(opening: Json) -> Script:
        model = guess(read_weights(WEIGHTS_FILE), features(incident))
        yield {"action_type": "edit_model", "node": model, "sql": incident.sql(model)}
        yield SUBMIT

    return ScriptedAgent(script)
