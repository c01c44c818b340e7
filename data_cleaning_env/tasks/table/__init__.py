"""Tasks made from users' own tables: a dirty and clean pair, or a clean table alone."""
