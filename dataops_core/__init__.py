"""What both environments share: episodes, tasks, seeding and the SQL sandbox."""
