"""TopicModel: a spectral start, refined by sampling, with its topics checked and repaired."""
