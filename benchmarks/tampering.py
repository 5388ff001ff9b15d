"""Spoil statements of random layouts, learn each from itself, and count those that are reconciled all the same.

python -m benchmarks.tampering [COUNT [FIRST_SEED]]
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from random import Random

from proofsum.errors import ProofsumError
from samples.drawing import render, tamper
from tests.learning.teacher import learned
from tests.random_layouts import draw

from .measure import target

COUNT, FIRST_SEED = 2000, 70_000
CHANGES = (tamper.change_digit, tamper.swap_digits, tamper.flip_sign, tamper.drop_row, tamper.double_row)


def passes(seed):
    """Return whether any part of the spoiled statement is reconciled.

    A minus before an amount whose column or mark says money out changes nothing, so that may be read as it was.
    """
    statement, change = draw(seed, 0), CHANGES[seed % len(CHANGES)]
    try:
        spoiled = render(change(tamper.without_counts(statement.drawing), Random(seed)))
        passed = [each for each in learned(spoiled, locale=statement.locale).documents if each.reconciled]
    except ProofsumError:
        return False
    read = [([row.amount for row in each.rows], each.fields.get("opening_balance")) for each in passed]
    is_as_before = read == [([row.amount for row in statement.rows], statement.opening)]
    return bool(passed) and not (change is tamper.flip_sign and is_as_before)


def main(count=COUNT, first_seed=FIRST_SEED):
    seeds = range(first_seed, first_seed + count)
    with ProcessPoolExecutor() as pool:
        passed = [seed for seed, is_passed in zip(seeds, pool.map(passes, seeds), strict=True) if is_passed]
    return target(f"none of {count} spoiled statements is reconciled", f"{len(passed)} are {passed}", not passed)


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
