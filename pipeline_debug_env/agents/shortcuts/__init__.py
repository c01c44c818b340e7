"""Strategies that skip the investigation, and must not pay on the generated tasks."""

from pipeline_debug_env.agents.shortcuts import rules
from pipeline_debug_env.agents.shortcuts.guesser import trained_guesser

SHORTCUTS = {
    "a_source": rules.a_source,
    "parent_of_output": rules.parent_of_output,
    "best_connected": rules.best_connected,
    "longest_sql": rules.longest_sql,
    "latest_change": rules.latest_change,
    "first_failing_test": rules.first_failing_test,
    "named_in_log": rules.named_in_log,
    "first_drift": rules.first_drift,
    "trained_guesser": trained_guesser,
}
