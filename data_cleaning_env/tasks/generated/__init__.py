"""How a clean table and its data dictionary become a dirty table that can be recovered."""
