"""How work runs: compiled kernels, threads, random streams, progress bars and timing."""
