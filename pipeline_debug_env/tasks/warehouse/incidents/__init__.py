"""Breaks a healthy warehouse, and writes the evidence that this leaves."""
