"""Shared numerics: co-occurrence, eigenvectors, anchor words and the simplex that they span."""
