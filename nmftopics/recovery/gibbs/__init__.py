"""Gibbs sampling for LDA."""
