"""LDA over shards of a corpus, in this process or on a Dask cluster."""
