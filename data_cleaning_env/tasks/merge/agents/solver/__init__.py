"""The blind reference: it learns each source's habits from the rows that it can already link."""
