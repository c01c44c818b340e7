"""Turns a dbt project into a pack."""
