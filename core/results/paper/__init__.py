"""What a paper takes from the results: its methods, its figures, and what reproduces its numbers."""
