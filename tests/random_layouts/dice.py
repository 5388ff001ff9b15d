"""Chance that keeps a note of what it chose."""

import tomllib
from functools import cache
from pathlib import Path
from random import Random


class Dice(Random):
    def __init__(self, seed):
        super().__init__(seed)
        self.traits = []

    def maybe(self, trait, chance):
        drawn = self.random() < chance
        if drawn:
            self.traits.append(trait)
        return drawn

    def one(self, subject, options):
        """One of a list, or of a dictionary of weights."""
        weights = list(options.values()) if isinstance(options, dict) else None
        (choice,) = self.choices(list(options), weights)
        self.traits.append(f"{subject}: {choice}")
        return choice


@cache
def wordings(language):
    """The alternatives for each label. The English file explains the notation."""
    text = (Path(__file__).parent / "wordings" / f"{language}.toml").read_text(encoding="utf-8")
    return {key: value.split(";") for key, value in tomllib.loads(text).items()}
