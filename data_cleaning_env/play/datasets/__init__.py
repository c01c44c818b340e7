"""Plays a data set: several named tables, some of them read-only."""
