"""The table of methods. `load_model`, the command line and the shared estimator tests read it."""

from os import PathLike
from pathlib import Path
from typing import Any

import nmftopics

from .anchor_words import AnchorWords
from .autoencoder import Autoencoder
from .base import Estimator, TopicEstimator
from .block_clustering import BlockClustering
from .gibbs.estimator import GibbsLDA
from .lsi import LSI
from .plsa import PLSA
from .representation import Representation
from .storage import read_model
from .tfidf import Tfidf
from .thresholded_svd import ThresholdedSVD
from .topic_model.estimator import TopicModel
from .topic_score import TopicScore
from .variational import VariationalLDA

METHODS: dict[str, type[TopicEstimator]] = {
    "topic_model": TopicModel,
    "block_clustering": BlockClustering,
    "anchor_words": AnchorWords,
    "gibbs": GibbsLDA,
    "topic_score": TopicScore,
    "tsvd": ThresholdedSVD,
    "variational": VariationalLDA,
    "plsa": PLSA,
}
# These have no B or C.
REPRESENTATIONS: dict[str, type[Representation]] = {
    "tfidf": Tfidf,
    "lsi": LSI,
    "autoencoder": Autoencoder,
}
ESTIMATORS: dict[str, type[Estimator]] = {**METHODS, **REPRESENTATIONS}


def load_model(path: str | PathLike[str], cls: type[Estimator] | None = None) -> Any:
    """Read what `model.save` or `nmftopics fit` wrote. No code in the file is run.

    `cls` is the model's class, if it is your own and not in the table of methods.
    """
    # DistributedLDA is built on this layer, so it is reached by its public name.
    classes: list[type] = [cls] if cls else [*ESTIMATORS.values(), nmftopics.DistributedLDA]
    return read_model(Path(path).expanduser(), classes)
