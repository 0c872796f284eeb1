"""`VariationalLDA`, and its mean-field updates."""
