"""The splits of trials: by environment, by line within environment, and around check varieties."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gpformulas.array_types import Positions
from gpformulas.genetics.gblup import Records
from gpformulas.readers.ids import Ids
from gpformulas.studies.crossval.scheme import NEW_ENVIRONMENT, SPARSE_TESTING, USUAL_FOLDS, Scheme
from gpformulas.studies.crossval.splits import LEAST_TRAINING, Split, by_label

# Each split is a fit of its own, so more environments than this are held out several at a time.
MOST_ALONE = 20
MOST_SPARSE_FOLDS = 5


def new_environments(records: Records, labels: Ids, seed: int) -> list[Split]:
    """Each environment in turn, from the others. Its lines keep their records elsewhere."""
    level, names = pd.factorize(labels, sort=True)
    if len(names) > MOST_ALONE:
        group = np.random.default_rng([seed, 2]).permutation(len(names)) % USUAL_FOLDS
        level, names = group[level], pd.Index([f"set {n + 1}" for n in range(USUAL_FOLDS)])
    splits = [_holding(name, records, level == n, NEW_ENVIRONMENT) for n, name in enumerate(names)]
    return splits if len(splits) > 1 else []


def sparse_testing(
    records: Records, environment: Positions, order: Positions, scheme: Scheme
) -> list[Split]:
    """Each line loses one environment at a time, or a few if it has more than there are folds.

    `order` gives each individual's place among the ids, so that no file's order changes the draw.
    """
    keys = np.column_stack([order[records.individual], environment])
    cells, cell = np.unique(keys, axis=0, return_inverse=True)
    _, line, counts = np.unique(cells[:, 0], return_inverse=True, return_counts=True)
    if (counts > 1).sum() < LEAST_TRAINING:
        return []
    rng, folds = np.random.default_rng([scheme.seed, 3]), min(scheme.count, MOST_SPARSE_FOLDS)
    # Dealt round line by line, a line's environments fall into different folds.
    dealt = np.lexsort([rng.random(len(cells)), rng.permutation(len(counts))[line]])
    dealt = dealt[counts[line[dealt]] > 1]
    fold = np.zeros(len(cells), np.intp)
    fold[dealt] = np.arange(len(dealt)) % folds + 1
    return [_holding(n, records, fold[cell] == n, SPARSE_TESTING) for n in range(1, folds + 1)]


def _holding(name: int | str, records: Records, held: NDArray[np.bool_], kind: str) -> Split:
    return Split(name, np.unique(records.individual[held]), ~held, held, kind)


def checks(records: Records, labels: Ids) -> NDArray[np.bool_]:
    """Marks the records of those few individuals that are in most of the folds."""
    folds = pd.Series(labels).groupby(records.owner).nunique().to_numpy()
    is_check = (folds > 1) & (2 * folds > labels.nunique())
    return np.asarray(is_check[records.owner] & (2 * is_check.sum() < len(folds)))


def around_checks(records: Records, labels: Ids, is_check: NDArray[np.bool_]) -> list[Split]:
    """Checks are never tested, and train with their records outside the fold."""
    splits = by_label(records.individual[~is_check], labels[~is_check])
    return [replace(split, trains=np.asarray(labels != str(split.name))) for split in splits]
