"""What was fixed and damaged, and what that earns."""
