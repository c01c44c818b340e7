"""Agents that play cleaning tasks from observations alone."""
