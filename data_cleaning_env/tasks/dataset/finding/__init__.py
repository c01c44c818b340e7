"""Finds the keys, references, formulas and sums that clean tables keep."""
