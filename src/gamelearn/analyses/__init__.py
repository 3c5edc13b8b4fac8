"""What is computed from the fits. Each module offers the tables that a study supports."""
