"""The kinds of fault. Each works on any schema that has what it needs."""
