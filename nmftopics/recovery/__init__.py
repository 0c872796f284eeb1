"""Methods that recover B and C from a corpus."""
