"""The table of methods. The command line and the shared estimator tests read it."""

from .anchor_words import AnchorWords
from .base import TopicEstimator
from .block_clustering import BlockClustering
from .gibbs.estimator import GibbsLDA
from .thresholded_svd import ThresholdedSVD
from .topic_model.estimator import TopicModel
from .topic_score import TopicScore

METHODS: dict[str, type[TopicEstimator]] = {
    "topic_model": TopicModel,
    "block_clustering": BlockClustering,
    "anchor_words": AnchorWords,
    "gibbs": GibbsLDA,
    "topic_score": TopicScore,
    "tsvd": ThresholdedSVD,
}
