"""Judging models on people whom they have not seen."""
