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
    r=st.sampled_from([1, 4, 17, 50, 600]),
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
    assert model.stop_reason_.startswith("converged")
    assert model.burn_in_ + 150 <= model.n_iter_ < 600


def test_no_stop_inside_burn_in():
    model = gibbs(tol=1e9, burn_in=300, max_iter=200).fit(X)
    assert (model.n_iter_, model.n_readouts_) == (200, 0)
    assert "last state" in model.stop_reason_


@pytest.mark.parametrize(
    ("settings", "first", "second"),
    [
        ({}, 10, 10),
        ({"spread": True}, 225, 40),
        ({"burn_in": 3, "thin": 2, "n_blocks": 3}, 55, 10),
        ({"burn_in": 3, "thin": 2, "order": "random"}, 10, 10),
        ({"burn_in": 3, "thin": 2, "sampler": "uncollapsed"}, 10, 10),
        ({"burn_in": 3, "thin": 2, "r": 6000, "spread": True}, 8, 5),  # sparse, and in float32
    ],
)
def test_a_warm_start_continues_bit_for_bit(settings, first, second):
    whole = gibbs(max_iter=first + second, **settings).fit(X)
    parts = gibbs(max_iter=first, warm_start=True, **settings).fit(X)
    parts.set_params(max_iter=second, n_jobs=1).fit(X)
    for name in (name for name in vars(whole) if "_" in (name[0], name[-1])):
        np.testing.assert_array_equal(getattr(parts, name), getattr(whole, name), name)
    np.testing.assert_allclose(parts.C_.sum(axis=0), 1, rtol=1e-12)


def test_a_warm_start_refuses_another_corpus():
    with pytest.raises(ValueError, match="same corpus"):
        gibbs(max_iter=1, warm_start=True).fit(X).fit(X[::-1])


def test_callback_sees_each_read_out_and_can_stop_the_run():
    seen = []
    model = gibbs(burn_in=4, thin=3, callback=lambda now: seen.append(now) or now.sweep == 13).fit(
        X
    )
    assert [now.sweep for now in seen] == [7, 10, 13]
    assert seen[-1].log_likelihood == model.log_likelihood_[-1]
    np.testing.assert_allclose(np.mean([now.B for now in seen], axis=0), model.B_)
    np.testing.assert_array_equal(seen[0].mean_C, seen[0].C)


def test_counts_stay_exact_past_two_to_the_24():
    X = np.tile([[2**17 + 1, 1]], (129, 1))
    model = gibbs(2, alpha=[1e5, 1e-9], beta=1, init=np.zeros(X.sum(), np.uint16), max_iter=1).fit(
        X
    )
    assert not model.assignments_.any()
    np.testing.assert_allclose(model.B_[:, 0] * (X.sum() + 2), X.sum(axis=0) + 1, rtol=1e-14)


def test_chains_agree_unless_one_is_stuck():
    # This chain starts with two topics merged and another split, and cannot get out.
    data = nt.generate("idealized", d=90, r=3, n=300, m=50, keep_topics=True, seed=0)
    halves = np.repeat(np.arange(300) % 2, 50)
    starts = [data.B, data.B[:, [2, 0, 1]], np.where(data.assignments == 2, 1 + halves, 0)]
    settings = {
        "alpha": 0.1,
        "beta": 0.01,
        "burn_in": 20,
        "thin": 2,
        "max_iter": 60,
        "spread": True,
    }
    models = [
        gibbs(3, init=init, random_state=seed, **settings).fit(data.corpus)
        for seed, init in enumerate(starts)
    ]
    good = nt.compare_chains(models[:2])
    assert good.r_hat.max() < 1.05
    assert list(good.matching[1][np.argsort(good.matching[0])]) == [1, 2, 0]
    assert nt.compare_chains(models).stuck == [2]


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
        {"sampler": "warp"},
        {"order": "reversed"},
        {"callback": 3},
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
