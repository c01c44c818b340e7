"""A table's rows: as generated, as edited, and as text."""
