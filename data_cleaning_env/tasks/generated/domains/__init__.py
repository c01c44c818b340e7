"""The kinds of table. Each module is one, and names it `DOMAIN`."""
