"""A pipeline as a graph of SQL nodes, and its build on SQLite."""
