"""A schema's rules and summaries, compiled to test rows."""
