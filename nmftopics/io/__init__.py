"""Files. `formats/` has a module for each format of corpus, and the table of them all."""
