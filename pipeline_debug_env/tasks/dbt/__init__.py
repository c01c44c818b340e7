"""Tasks on dbt projects: users' own, imported once, and the built-in ones."""
