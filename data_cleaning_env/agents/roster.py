"""The agents that play any task with the cleaning actions, by name."""

from data_cleaning_env.agents import shortcuts
from data_cleaning_env.agents.heuristic import heuristic
from data_cleaning_env.agents.simple import noop, random_edits
from data_cleaning_env.agents.solver import solve
from dataops_core.agent import scripted

AGENTS = scripted({"noop": noop, "random": random_edits, "heuristic": heuristic, "solver": solve})
SHORTCUTS = scripted(shortcuts.SHORTCUTS)
