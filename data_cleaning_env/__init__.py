"""Data cleaning: an agent repairs a dirty table."""
