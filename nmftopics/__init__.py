"""A testbed for topic models: generate corpora with known B and C, recover them, score them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# Names load on first use, so that importing the package costs nothing.
_HOMES = {
    "AnchorWords": "recovery.anchor_words",
    "Autoencoder": "recovery.autoencoder",
    "BlockClustering": "recovery.block_clustering",
    "Corpus": "core.corpus",
    "DistributedLDA": "distributed.estimator",
    "FileShards": "distributed.sources",
    "GibbsLDA": "recovery.gibbs.estimator",
    "Index": "retrieval",
    "LSI": "recovery.lsi",
    "PLSA": "recovery.plsa",
    "RecipeShards": "distributed.sources",
    "SyntheticCorpus": "core.synthetic",
    "Tfidf": "recovery.tfidf",
    "ThresholdedSVD": "recovery.thresholded_svd",
    "TopicScore": "recovery.topic_score",
    "TopicModel": "recovery.topic_model.estimator",
    "VariationalLDA": "recovery.variational",
    "clustering_accuracy": "metrics.clusters",
    "coherence": "metrics.coherence",
    "compare_chains": "recovery.gibbs.compare",
    "fit_with_checkpoints": "recovery.checkpoints",
    "generate": "generators.families",
    "gibbs_fold_in": "recovery.gibbs.fold_in",
    "informed_reference": "experiments.reference",
    "is_synthetic": "io.synthetic",
    "largest_component_mass": "metrics.clusters",
    "load_model": "recovery.methods",
    "load_synthetic": "io.synthetic",
    "mean_average_precision": "metrics.ranking",
    "merge_users": "retrieval",
    "perplexity": "metrics.perplexity",
    "precision_recall": "metrics.ranking",
    "rank_users": "retrieval",
    "read_corpus": "io.read",
    "recovery_error": "metrics.recovery",
    "run_experiment": "experiments.runner",
    "sample": "generators.process",
    "save_synthetic": "io.synthetic",
    "snpa": "recovery.columns",
    "spa": "recovery.columns",
    "subspace_angle": "metrics.subspace",
    "write_corpus": "io.write",
    "write_report": "report.page",
}
_MODULES = ("datasets", "plots", "testing", "theory")
__all__ = list(_HOMES)

if TYPE_CHECKING:
    from . import datasets as datasets
    from . import plots as plots
    from . import testing as testing
    from . import theory as theory
    from .core.corpus import Corpus as Corpus
    from .core.synthetic import SyntheticCorpus as SyntheticCorpus
    from .distributed.estimator import DistributedLDA as DistributedLDA
    from .distributed.sources import FileShards as FileShards
    from .distributed.sources import RecipeShards as RecipeShards
    from .experiments.reference import informed_reference as informed_reference
    from .experiments.runner import run_experiment as run_experiment
    from .generators.families import generate as generate
    from .generators.process import sample as sample
    from .io.read import read_corpus as read_corpus
    from .io.synthetic import is_synthetic as is_synthetic
    from .io.synthetic import load_synthetic as load_synthetic
    from .io.synthetic import save_synthetic as save_synthetic
    from .io.write import write_corpus as write_corpus
    from .metrics.clusters import clustering_accuracy as clustering_accuracy
    from .metrics.clusters import largest_component_mass as largest_component_mass
    from .metrics.coherence import coherence as coherence
    from .metrics.perplexity import perplexity as perplexity
    from .metrics.ranking import mean_average_precision as mean_average_precision
    from .metrics.ranking import precision_recall as precision_recall
    from .metrics.recovery import recovery_error as recovery_error
    from .metrics.subspace import subspace_angle as subspace_angle
    from .recovery.anchor_words import AnchorWords as AnchorWords
    from .recovery.autoencoder import Autoencoder as Autoencoder
    from .recovery.block_clustering import BlockClustering as BlockClustering
    from .recovery.checkpoints import fit_with_checkpoints as fit_with_checkpoints
    from .recovery.columns import snpa as snpa
    from .recovery.columns import spa as spa
    from .recovery.gibbs.compare import compare_chains as compare_chains
    from .recovery.gibbs.estimator import GibbsLDA as GibbsLDA
    from .recovery.gibbs.fold_in import gibbs_fold_in as gibbs_fold_in
    from .recovery.lsi import LSI as LSI
    from .recovery.methods import load_model as load_model
    from .recovery.plsa import PLSA as PLSA
    from .recovery.tfidf import Tfidf as Tfidf
    from .recovery.thresholded_svd import ThresholdedSVD as ThresholdedSVD
    from .recovery.topic_model.estimator import TopicModel as TopicModel
    from .recovery.topic_score import TopicScore as TopicScore
    from .recovery.variational import VariationalLDA as VariationalLDA
    from .report.page import write_report as write_report
    from .retrieval import Index as Index
    from .retrieval import merge_users as merge_users
    from .retrieval import rank_users as rank_users


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f".{name}", __name__)
    if name not in _HOMES:
        raise AttributeError(f"module 'nmftopics' has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return [*__all__, *_MODULES]
