"""Experiments on recovery. `runner.run_experiment` runs one.

The names in an experiment come from `sources.SOURCES`, `recovery.methods.METHODS`,
`baselines.BASELINES`, `metrics.measures.MEASURES` and `figures.FIGURES`.
"""
