"""Statements of fictional banks whose layouts are drawn at random, to learn one month from and read the others.

`python -m tests.random_layouts SEED MONTH FILE.pdf` saves one and prints its traits.
"""

from .statement import Row, Statement, draw

__all__ = ["Row", "Statement", "draw"]
