"""Fit one network, so that a softmax over a context's units falls on those that should be kept."""

import numpy as np
import torch

from benchmarks.fit.lessons import Lesson
from submax.core.relevance.networks import Network

FITS, STEPS = 3, 200
JITTER = 0.2
"""Each signal is scaled at random for each context, so that no network leans on one alone."""


def train(
    lessons: list[Lesson],
    signals: list[np.ndarray],
    width: int,
    decay: float,
    offsets: list[np.ndarray] | None = None,
) -> Network:
    """The mean of several fits, as one wider network. A single fit varies by points with its seed.

    `signals` has a matrix for each lesson. `offsets` are added to its logits, and not learnt.
    """
    fits = [_train_once(seed, lessons, signals, width, decay, offsets) for seed in range(FITS)]
    linear, hidden, biases, output = zip(*fits, strict=True)
    return Network(
        sum(linear) / FITS, np.concatenate(hidden), np.concatenate(biases), np.concatenate(output) / FITS
    )


def _train_once(
    seed: int,
    lessons: list[Lesson],
    signals: list[np.ndarray],
    width: int,
    decay: float,
    offsets: list[np.ndarray] | None,
) -> Network:
    starts = np.cumsum([0, *map(len, signals)])[:-1]
    x = torch.tensor(np.concatenate(signals))
    lesson_of = torch.tensor(np.repeat(np.arange(len(lessons)), [len(matrix) for matrix in signals]))
    fixed = torch.tensor(np.concatenate([np.where(lesson.features.units, 0, -30) for lesson in lessons]))
    fixed = (fixed + (torch.tensor(np.concatenate(offsets)) if offsets else 0)).float()
    worth = torch.tensor(
        np.concatenate([lesson.weight * lesson.worth / (lesson.worth.sum() or 1) for lesson in lessons])
    ).float()
    needs = [
        (start + np.array(need), lesson.weight / len(lesson.needs))
        for start, lesson in zip(starts, lessons, strict=True)
        for need in lesson.needs
    ]
    members = torch.tensor([piece for need, _ in needs for piece in need], dtype=torch.long)
    need_of = torch.tensor([k for k, (need, _) in enumerate(needs) for _ in need], dtype=torch.long)
    need_weights = torch.tensor([weight for _, weight in needs])

    torch.manual_seed(seed)
    parts = [
        torch.zeros(x.shape[1]),
        0.2 * torch.randn(width, x.shape[1]),
        torch.zeros(width),
        0.2 * torch.randn(width),
    ]
    linear, hidden, biases, output = (part.requires_grad_() for part in parts)
    optimiser = torch.optim.Adam(parts, 0.1, betas=(0.9, 0.98))
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)
    for _ in range(STEPS):
        noise = 1 + JITTER * torch.randn(len(lessons), x.shape[1])
        seen = x * noise[lesson_of]
        logits = (seen @ linear + torch.relu(seen @ hidden.T + biases) @ output).double() + fixed
        log_chances = (
            logits
            - torch.zeros(len(lessons), dtype=torch.double)
            .index_add(0, lesson_of, logits.exp())
            .log()[lesson_of]
        ).float()
        met = torch.zeros(len(needs)).index_add(0, need_of, log_chances[members].exp())
        loss = -((met + 1e-4).log() @ need_weights + log_chances @ worth) / sum(
            lesson.weight for lesson in lessons
        )
        optimiser.zero_grad()
        (
            loss + decay * (linear.square().sum() + 3 * hidden.square().sum() + 3 * output.square().sum())
        ).backward()
        optimiser.step()
        schedule.step()
    print(f"loss {loss.item():.3f} on {len(lessons)} contexts")
    alive = (hidden.norm(dim=1) * output.abs() > 0.01).numpy()  # decay leaves many hidden units idle
    linear, hidden, biases, output = (part.detach().numpy() for part in parts)
    return Network(linear, hidden[alive], biases[alive], output[alive])
