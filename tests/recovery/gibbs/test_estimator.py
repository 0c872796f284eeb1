import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import gammaln

import nmftopics as nt

DATA = nt.generate("lda", d=80, r=4, n=300, m=40, keep_topics=True, seed=0)
X = DATA.corpus.counts


def gibbs(r=4, **settings):
    return nt.GibbsLDA(r, **{"random_state": 0, "tol": None, **settings})


def posterior_parameters(model, X=X):
    """Return N + β and M + α, from the model's last token topics."""
    cells, r = X.tocoo(), model.n_components_
    N, M = np.zeros((X.shape[1], r)), np.zeros((X.shape[0], r))
    np.add.at(N, (np.repeat(cells.col, cells.data), model.assignments_), 1)
    np.add.at(M, (np.repeat(cells.row, cells.data), model.assignments_), 1)
    return N + model.beta_[:, None], M + model.alpha_


@given(
    r=st.sampled_from([1, 4, 17, 50]),
    prior=st.sampled_from(["auto", 1e-9, 0.1, 30]),
    blocks=st.integers(1, 3),
    sweeps=st.sampled_from([1, 53]),
)
def test_trace_is_the_joint_probability_and_burn_in_reads_the_last_state(r, prior, blocks, sweeps):
    def G(v):
        return gammaln(v).sum(axis=-1) - gammaln(v.sum(axis=-1))

    model = gibbs(r, alpha=prior, beta=prior, n_blocks=blocks, max_iter=sweeps).fit(X)
    N, M = posterior_parameters(model)
    joint = (G(N.T) - G(model.beta_)).sum() + (G(M) - G(model.alpha_)).sum()
    assert len(model.log_likelihood_) == sweeps
    assert model.log_likelihood_[-1] == pytest.approx(joint, rel=1e-9)
    np.testing.assert_allclose(model.B_, N / N.sum(axis=0))
    np.testing.assert_allclose(model.C_, M.T / M.sum(axis=1))


def test_estimate_is_the_mean_of_the_read_outs():
    model = gibbs(burn_in=4, thin=3, max_iter=14).fit(X)
    states = [gibbs(burn_in=99, max_iter=sweeps).fit(X) for sweeps in (7, 10, 13)]
    assert model.n_readouts_ == 3
    np.testing.assert_allclose(model.B_, np.mean([state.B_ for state in states], axis=0))
    np.testing.assert_allclose(model.C_, np.mean([state.C_ for state in states], axis=0))


def test_random_start_is_uniform():
    shares = np.bincount(gibbs(max_iter=0).fit(X).assignments_) / X.sum()
    np.testing.assert_allclose(shares, 0.25, atol=0.015)


@pytest.mark.parametrize("init", [DATA.B, DATA.assignments])
def test_a_start_keeps_its_topic_numbers(init):
    error = nt.recovery_error(DATA.B, gibbs(init=init, max_iter=1).fit(X).B_)
    assert list(error.matching) == [0, 1, 2, 3]
    assert error.B_l1 < 0.1


def test_defaults_recover_the_bars_and_stop():
    data = nt.generate("bars", n=500, m=100, seed=0)
    model = nt.GibbsLDA(10, alpha=1, beta=1, random_state=0).fit(data.corpus)
    assert nt.recovery_error(data.B, model.B_).B_l1_worst < 0.3
    assert model.n_iter_ < 1000


def test_priors_are_learned():
    alpha = np.array([0.05, 0.1, 0.4, 0.8])
    data = nt.generate("lda", d=200, r=4, n=2000, m=50, alpha=alpha, seed=0)
    model = nt.GibbsLDA(4, init=data.B, random_state=0).fit(data.corpus)
    np.testing.assert_allclose(model.alpha_, alpha, rtol=0.2)


@pytest.mark.parametrize(
    "setting",
    [
        {"alpha": 0},
        {"alpha": [1, 2]},
        {"beta": "learn"},
        {"beta": np.nan},
        {"init": "spectral"},
        {"init": DATA.B.T},
        {"init": DATA.assignments + 1},
        {"max_iter": -1},
        {"tol": -1},
        {"burn_in": 1.5},
        {"thin": 0},
        {"n_blocks": 0},
        {"n_jobs": 0},
        {"random_state": -1},
    ],
    ids=lambda setting: next(iter(setting)),
)
def test_bad_settings_are_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        gibbs(**setting).fit(X)


def test_too_many_tokens_are_refused():
    with pytest.raises(ValueError, match="4,000,000,000 tokens"):
        gibbs().fit(np.array([[2_000_000_000, 2_000_000_000]], np.int32))
