"""Scores for a fit, with or without the truth."""
