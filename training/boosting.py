"""Fit gradient-boosted trees with LightGBM, and save them in the form that proofsum applies with numpy alone."""

import zlib
from collections import Counter

import lightgbm
import numpy as np

from proofsum.judgement.trees import Model, matrix

FOLDS = 4
DEPTH = 6
STEADY_STEPS = 3
FEWEST_LAYOUTS = 3
"""A feature is used only if the documents of this many layouts have it."""
SETTINGS = {
    "objective": "multiclass",
    "learning_rate": 0.14,
    "max_depth": DEPTH,
    "num_leaves": 24,
    "min_data_in_leaf": 25,
    "min_sum_hessian_in_leaf": 0.3,
    "feature_fraction": 0.3,
    "lambda_l2": 3.0,
    "max_delta_step": 2.5,
    "max_bin": 47,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 2,
    "seed": 1,
    "verbose": -1,
}


def fold_of(layout):
    return zlib.crc32(layout.encode()) % FOLDS


class Examples:
    """The things that one model is fitted on, each with its features, its role, its layout and a weight."""

    def __init__(self, roles):
        self.roles, self.things, self.labels, self.layouts, self.weights = roles, [], [], [], []

    def add(self, layout, things, labels, weights=None):
        self.things += things
        self.labels += [self.roles.index(label) for label in labels]
        self.layouts += [layout] * len(things)
        self.weights += weights or [1] * len(things)

    def fit_steadily(self, path, rounds):
        """Save a model of few examples. With more and smaller steps, one further document changes it less."""
        self.fit(path, STEADY_STEPS * rounds, learning_rate=SETTINGS["learning_rate"] / STEADY_STEPS)

    def fit(self, path, rounds, folds_folder=None, **settings):
        """Save the model. With a folder, also save one there for each fold, fitted without that fold's layouts."""
        used = {
            (name, layout)
            for thing, layout in zip(self.things, self.layouts, strict=True)
            for name in thing
            if thing[name]
        }
        names = sorted(name for name, count in Counter(name for name, _ in used).items() if count >= FEWEST_LAYOUTS)
        values = matrix(self.things, {name: at for at, name in enumerate(names)})
        labels, weights = np.array(self.labels), np.array(self.weights)
        folds = np.array(list(map(fold_of, self.layouts)))
        targets = {None: path} | {
            fold: folds_folder / f"{path.stem}-{fold}.npz" for fold in range(FOLDS) if folds_folder
        }
        for fold, target in targets.items():
            chosen = folds != fold
            data = lightgbm.Dataset(values[chosen], labels[chosen], weight=weights[chosen])
            _save(
                lightgbm.train(SETTINGS | settings | {"num_class": len(self.roles)}, data, rounds),
                names,
                self.roles,
                target,
            )


def held_out_model(folds_folder, name, layout):
    """Return the model of this name that was fitted without the layout."""
    key = folds_folder / f"{name}-{fold_of(layout)}.npz"
    if key not in _LOADED:
        _LOADED[key] = Model(key)
    return _LOADED[key]


_LOADED = {}


def _save(booster, names, roles, path):
    nodes, roots = [], []
    for tree in booster.dump_model()["tree_info"]:
        roots.append(len(nodes))
        waiting = [tree["tree_structure"]]
        for at, node in enumerate(waiting, len(nodes)):
            if "leaf_value" in node:
                nodes.append((0, np.inf, at, node["leaf_value"]))
            else:
                nodes.append((node["split_feature"], node["threshold"], roots[-1] + len(waiting), 0))
                waiting += [node["left_child"], node["right_child"]]
    feature, threshold, child, value = zip(*nodes, strict=True)
    used = sorted(set(feature))
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(
        path,
        roles=np.array(roles),
        features=np.array([names[at] for at in used]),
        roots=np.array(roots, np.int32),
        feature=np.searchsorted(used, feature).astype(np.int16),
        threshold=np.array(threshold, np.float32),
        child=np.array(child, np.int32),
        value=np.array(value, np.float16),
        depth=DEPTH,
    )
