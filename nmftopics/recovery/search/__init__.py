"""Shared numerics: the search for topics that `TopicModel` and `DistributedLDA` run."""
