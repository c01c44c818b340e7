"""The SQL engines on which agents' statements run, and what they share."""
