"""Checks on the tasks themselves. `dataops audit` and the conformance tests both run these."""
