"""`dataset:NAME`: a user's clean related tables, with the faults of `reconcile` planted."""
