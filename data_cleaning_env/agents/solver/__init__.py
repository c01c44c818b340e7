"""The strongest rule-based cleaner. It sees observations, and nothing of how errors are made."""

from data_cleaning_env.agents.solver.play import solve

__all__ = ["solve"]
