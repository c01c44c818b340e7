"""The agents that play the starters and the generated warehouses, by name."""

from dataops_core.agent import scripted
from pipeline_debug_env.agents import shortcuts
from pipeline_debug_env.agents.heuristic import heuristic
from pipeline_debug_env.agents.simple import at_random, noop
from pipeline_debug_env.agents.solver import solver

AGENTS = scripted({"noop": noop, "random": at_random, "heuristic": heuristic, "solver": solver})
SHORTCUTS = scripted(shortcuts.SHORTCUTS)
