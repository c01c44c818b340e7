"""Merge catalogues of real things that share no key."""
