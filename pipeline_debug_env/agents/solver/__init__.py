"""The strongest rule-based play: it reads each contract, and tests the node's rows against it."""

from pipeline_debug_env.agents.solver.search import solver

__all__ = ["solver"]
