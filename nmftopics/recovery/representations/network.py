"""Training the autoencoder. This is the only module that imports JAX."""

import math

import jax
import jax.numpy as jnp
import numpy as np
import optax
from scipy import sparse

from ...core import even_spans, progress

Layers = list[tuple[np.ndarray, np.ndarray]]  # the weights and the bias of each
Network = tuple[Layers, Layers]  # the encoder and the decoder
_ADAM = optax.scale_by_adam()
_WARM_UP = 0.05  # the share of steps over which the rate rises


def train(
    encoder: Layers,
    decoder: Layers,
    P: sparse.csr_array,
    passes: int,
    batch: int,
    rate: float,
    rng: np.random.Generator,
) -> tuple[Layers, Layers, np.ndarray]:
    """Fit the layers to the proportions P (n × d); return them, and each pass's mean loss."""
    n, spans = P.shape[0], even_spans(P.shape[0], batch)
    steps, losses = passes * len(spans), np.zeros(passes)
    network = (encoder, decoder)
    moments = _start(network)
    with progress("Autoencoder", steps, "step") as bar:
        for done in range(passes):
            order = rng.permutation(n)
            for step, rows in enumerate(spans, done * len(spans)):
                part = P[order[rows]]
                part.resize(batch, P.shape[1])  # rows of zeros add no loss, and keep one shape
                t = (step + 0.5) / steps
                size = rate * min(t / _WARM_UP, (1 - t) / (1 - _WARM_UP))
                network, moments, loss = _step(network, moments, part.toarray(), size)
                losses[done] += float(loss) * batch / n
                bar.update()
            if not math.isfinite(losses[done]):
                raise ValueError(f"training diverged; lower learning_rate from {rate:g}")
    encoder, decoder = jax.tree.map(np.array, network)
    return encoder, decoder, losses


def _forward(layers: Layers, h: jax.Array) -> jax.Array:
    for depth, (weights, bias) in enumerate(layers):
        h = (jnp.tanh(h) if depth else h) @ weights + bias
    return h


def _loss(network: Network, p: jax.Array) -> jax.Array:
    encoder, decoder = network
    return optax.softmax_cross_entropy(_forward(decoder, _forward(encoder, jnp.sqrt(p))), p).mean()


def _update(
    network: Network, moments: optax.OptState, p: jax.Array, size: float
) -> tuple[Network, optax.OptState, jax.Array]:
    loss, gradient = jax.value_and_grad(_loss)(network, p)
    direction, moments = _ADAM.update(gradient, moments)
    return jax.tree.map(lambda w, v: w - size * v, network, direction), moments, loss


_start = jax.jit(_ADAM.init)
_step = jax.jit(_update, donate_argnums=(0, 1))
