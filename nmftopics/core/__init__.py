"""What every layer shares: corpora, checks, random streams, threads and fold-in."""
