"""The estimators of B and C: one file or folder each, imported only by `recovery.methods`."""
