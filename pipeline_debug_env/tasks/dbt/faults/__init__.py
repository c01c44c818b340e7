"""The faults that can be spliced into any project's SQL."""
