"""Agents that play a merge from its observations alone."""
