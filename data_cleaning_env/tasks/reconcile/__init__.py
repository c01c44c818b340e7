"""Reconcile a fact table with trusted summaries and dated reference tables."""
