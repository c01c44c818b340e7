"""The audit checks that tasks on dbt projects have beyond those of every task."""
