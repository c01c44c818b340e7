"""Reads users' files and DataFrames as tables."""
