"""Experiments on recovery."""
