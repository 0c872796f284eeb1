"""Experiments on recovery: `runner.run_experiment`, and its four tables.

`sources.SOURCES`, `baselines.BASELINES` (beside `recovery.methods.METHODS`), `measures.MEASURES`
and `figures.FIGURES` each say what an entry looks like.
"""
