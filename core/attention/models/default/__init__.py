"""The default model: a recording in steps, each step's features for each box in view, and a small network."""
