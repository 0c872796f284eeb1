"""Saved models, and checkpoints of a fit in progress."""
