"""Corpus files: `read.py` holds the table of formats, and each format has a file."""
