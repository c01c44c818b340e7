"""An episode on a dbt project: its actions, its text and its grade."""
