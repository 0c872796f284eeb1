"""Files. `formats.py` holds the table of corpus formats, and each format has a module."""
