"""A run's results as files for other programs and for papers."""
