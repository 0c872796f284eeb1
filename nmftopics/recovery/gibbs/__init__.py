"""Shared numerics: the Gibbs chain, its kernels and its read-outs."""
