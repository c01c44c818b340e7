"""Lays out a healthy warehouse for a business domain."""
