"""The kinds of dirt. Each module is one kind, and names it `CORRUPTION`."""
