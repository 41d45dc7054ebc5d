"""Fit one network, so that a softmax over a context's units falls on those that should be kept."""

from typing import Any, NamedTuple

import numpy as np
import torch

from submax.core.relevance.networks import signal_names

_UNITS, _MOST_WANTED, _BATCH = 64, 24, 128
_DROPOUT = 0.1
"""The share of signals that is hidden in each context, so that no network leans on one alone."""


class Example(NamedTuple):
    """A sample of one context's units."""

    signals: np.ndarray  # a row for each
    worth: np.ndarray
    offsets: np.ndarray  # added to the logits, and not learnt
    weight: float


class Recipe(NamedTuple):
    hidden: int
    decay: float
    steps: int = 1500
    fits: int = 1  # several are averaged, as one varies with its seed


def sample(example: Example, likelihood: np.ndarray, random: np.random.Generator) -> Example:
    """The wanted units and a few others, drawn by `likelihood`. Those stand for the ones left out."""
    wanted = np.argsort(-example.worth, kind="stable")[: min(np.count_nonzero(example.worth), _MOST_WANTED)]
    likelihood = likelihood.astype(float)
    likelihood[wanted] = 0
    chances = np.minimum(likelihood / (likelihood.sum() or 1) * (_UNITS - 8 - len(wanted)), 1)
    chances[wanted] = 1
    drawn = np.flatnonzero((random.random(len(chances)) < chances) & (likelihood > 0))
    units = np.concatenate((wanted, drawn))[:_UNITS]
    offsets = example.offsets[units] - np.log(chances[units])
    return Example(example.signals[units], example.worth[units] / chances[units], offsets, example.weight)


def train(name: str, examples: list[Example], recipe: Recipe) -> dict[str, Any]:
    """The network, as `networks.json` holds it."""
    signals, worth, offsets = (
        torch.nn.utils.rnn.pad_sequence([torch.tensor(e[part]).float() for e in examples], True, padding)
        for part, padding in ((0, 0.0), (1, 0.0), (2, -1e4))
    )
    real = signals[offsets > -1e3]
    mean, spread = real.mean(0), real.std(0).clamp(min=0.1)
    data = (signals - mean) / spread, worth, offsets, torch.tensor([e.weight for e in examples])
    fits = [_fit(seed, data, recipe) for seed in range(recipe.fits)]
    linear, hidden, biases, output, constant = (torch.cat(parts) for parts in zip(*fits, strict=True))
    linear, hidden, output = linear.mean(0) / spread, hidden / spread, output[:, 0] / recipe.fits
    alive = (hidden * spread).norm(dim=1) * output.abs() > 0.005  # decay leaves some hidden units idle
    weights = torch.cat((linear[None], hidden[alive])).T
    return {
        "signals": dict(zip(signal_names(name), _rounded(weights), strict=True)),
        "biases": _rounded((biases - hidden @ mean)[alive]),
        "output": _rounded(output[alive]),
        "constant": _rounded(constant.mean() - linear @ mean),
    }


def _fit(seed: int, data: tuple[torch.Tensor, ...], recipe: Recipe) -> list[torch.Tensor]:
    """An example with one unit asks whether that is wanted, so its loss is logistic."""
    signals, worth, offsets, weights = data
    torch.manual_seed(seed)
    width, alone = signals.shape[2], signals.shape[1] == 1
    linear, hidden = torch.zeros(1, width, requires_grad=True), torch.nn.Linear(width, recipe.hidden)
    output = torch.nn.Linear(recipe.hidden, 1)
    optimiser = torch.optim.AdamW(
        [linear, *hidden.parameters(), *output.parameters()], weight_decay=recipe.decay
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.012, recipe.steps, pct_start=0.1)
    for _ in range(recipe.steps):
        batch = torch.multinomial(weights, _BATCH, replacement=True)
        x = signals[batch] * torch.nn.functional.dropout(
            torch.ones(_BATCH, 1, width), 0 if alone else _DROPOUT
        )
        logits = (x @ linear.T + output(hidden(x).relu()))[..., 0]
        if alone:
            loss = torch.nn.functional.binary_cross_entropy_with_logits(logits, worth[batch])
        else:
            loss = (
                (logits + offsets[batch]).logsumexp(1) * worth[batch].sum(1) - (logits * worth[batch]).sum(1)
            ).mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return [part.detach() for part in (linear, hidden.weight, hidden.bias, output.weight.T, output.bias)]


def _rounded(values: torch.Tensor) -> Any:
    return values.double().round(decimals=3).tolist()
