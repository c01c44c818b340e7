"""What a warehouse is made of: sources, models, formulas and a calendar."""
