"""Kinds of fault. Each module exports one as `FAULT`."""
