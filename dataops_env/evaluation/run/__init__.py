"""Plays trials, and plays recorded ones again."""
