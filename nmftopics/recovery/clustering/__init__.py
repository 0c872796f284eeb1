"""Shared numerics: clusters of documents, by components, by k-means or by likelihood."""
