"""Finds many set phrases at once, in text that has become an array of word numbers."""

import re
from collections.abc import Mapping
from itertools import product

import numpy as np
from numpy.typing import NDArray


class Phrases:
    """Commas part the phrases of a trait, and a bar parts a word's alternatives."""

    def __init__(self, traits: Mapping[int, str]) -> None:
        self.alone: dict[str, int] = {}
        self.numbers: dict[str, int] = {}
        steps: dict[tuple[int, int], int] = {}
        ends: dict[int, int] = {}
        for trait, phrases in traits.items():
            for phrase in re.split(", |\n", phrases.strip()):
                for words in product(*(word.split("|") for word in phrase.split())):
                    if len(words) == 1:
                        self.alone[words[0]] = self.alone.get(words[0], 0) | trait
                        continue
                    state = 0
                    for word in words:
                        number = self.numbers.setdefault(word, len(self.numbers) + 1)
                        state = steps.setdefault((state, number), len(steps) + 1)
                    ends[state] = ends.get(state, 0) | trait
        self._next = np.zeros((len(steps) + 1, len(self.numbers) + 1), np.int16)
        self._next[tuple(zip(*steps, strict=True))] = list(steps.values())
        self._ends = np.array([ends.get(state, 0) for state in range(len(steps) + 1)], np.uint64)

    def mark(self, numbers: NDArray[np.int16], traits: NDArray[np.uint64]) -> None:
        """Gives each word of a phrase the phrase's trait. `numbers` must end in a zero."""
        states = self._next[0].take(numbers)
        rows = np.flatnonzero(states)
        states, length = states[rows], 1
        while rows.size:
            states = self._next[states, numbers[rows + length]]
            rows, states, length = rows[states > 0], states[states > 0], length + 1
            for place in range(length):
                traits[rows + place] |= self._ends[states]
