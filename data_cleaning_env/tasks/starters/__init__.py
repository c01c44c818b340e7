"""The three starter tasks: small tables of Indian customers, fixed one cell at a time."""
