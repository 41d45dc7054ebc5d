"""The objective and RGM, written for reading. The kernels are tested against these."""

import math
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

import submax


@dataclass
class Instance:
    costs: list
    budget: float
    relevance: list = None
    groups: list = None
    terms: list = None
    term_weights: list = None
    vectors: np.ndarray = None
    diversity: float = 1.0
    prices: list = None
    pinned: list = field(default_factory=list)

    def select(self, solver, **options):
        return submax.select(**vars(self), solver=solver, **options)

    def utility(self, units):
        total = 0.0
        if self.terms is not None:
            total += sum(self.term_weights[term] for term in {t for unit in units for t in self.terms[unit]})
        if self.vectors is not None:
            rows = self.vectors[list(units)]
            total += self.diversity * np.linalg.slogdet(np.eye(len(rows)) + rows @ rows.T)[1]
        if self.relevance is not None:
            groups = range(len(self.costs)) if self.groups is None else self.groups
            for group in {groups[unit] for unit in units}:
                total += max(self.relevance[unit] for unit in units if groups[unit] == group)
        return total

    def price(self, units):
        return 0 if self.prices is None else sum(self.prices[unit] for unit in units)

    def value(self, units):
        return self.utility(units) - self.price(units)

    def cost(self, units):
        return sum(self.costs[unit] for unit in units)

    def fitting(self, chosen):
        return [
            e for e in range(len(self.costs)) if e not in chosen and self.cost([*chosen, e]) <= self.budget
        ]

    def profit(self, unit, chosen):
        return self.value([*chosen, unit]) - self.value(chosen)

    def density(self, unit, chosen):
        return (self.profit(unit, chosen) - self.price([unit])) / self.costs[unit]

    def feasible_additions(self):
        free = [unit for unit in range(len(self.costs)) if unit not in self.pinned]
        subsets = (units for size in range(len(free) + 1) for units in combinations(free, size))
        return [units for units in subsets if self.cost([*self.pinned, *units]) <= self.budget]


def random_instance(seed, most_units):
    random = np.random.default_rng(seed)
    n = int(random.integers(1, most_units + 1))
    costs = random.uniform(0.2, 3, n) ** 2
    pinned = [0] * (random.random() < 0.25)
    return Instance(
        costs=costs,
        budget=costs[pinned].sum() + costs.sum() * random.uniform(0.05, 0.8),
        relevance=random.exponential(1, n) ** 2 * random.choice([0.05, 1]),
        groups=random.integers(0, n, n),
        terms=[random.integers(0, 2 * n, random.integers(0, 5)).tolist() for _ in range(n)],
        term_weights=random.random(2 * n),
        vectors=random.normal(size=(n, random.integers(1, 7))),
        diversity=random.choice([0.1, 1, 3]),
        prices=random.exponential(1, n) * random.choice([0, 0.3, 1.5]),
        pinned=pinned,
    )


def rgm(instance):
    chosen = best = list(instance.pinned)
    while fitting := instance.fitting(chosen):
        addition = max(fitting, key=lambda unit: instance.profit(unit, chosen))
        if instance.value([*chosen, addition]) > instance.value(best):
            best = [*chosen, addition]
        densest = max(fitting, key=lambda unit: instance.density(unit, chosen))
        if instance.density(densest, chosen) <= 0:
            break
        chosen = [*chosen, densest]
    return best


def epsilon_rgm(instance, epsilon):
    chosen = best = list(instance.pinned)
    room = instance.budget - instance.cost(chosen)
    most_failures = math.ceil(math.log(room / (epsilon * min(instance.costs))) / epsilon)

    def queue(key):
        keys = {unit: key(unit, chosen) for unit in instance.fitting(chosen)}
        failures = dict.fromkeys(keys, 0)
        while True:
            live = [unit for unit in instance.fitting(chosen) if keys.get(unit, 0) > 0]
            if not live:
                yield None
                continue
            unit = max(live, key=keys.get)
            stale, keys[unit] = keys[unit], key(unit, chosen)
            if keys[unit] >= (1 - epsilon) * stale:
                yield unit
            else:
                failures[unit] += 1
                keys[unit] *= failures[unit] < most_failures

    for addition, densest in zip(queue(instance.profit), queue(instance.density), strict=True):
        recorded = [[*chosen, unit] for unit in (addition, densest) if unit is not None]
        best = max([best, *recorded], key=instance.value)
        if densest is None:
            return best
        chosen = [*chosen, densest]
    raise AssertionError("the queues never end")
