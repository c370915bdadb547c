"""Fits boosted trees with a softmax over each log's lines. Reads the rows from a folder, and prints the trees as JSON."""

import json
import sys

import lightgbm
import numpy

SETTINGS = {
    "num_leaves": 16,
    "learning_rate": 0.08,
    "lambda_l2": 4,
    "feature_fraction": 0.2,
    "max_bin": 31,
    "min_data_in_leaf": 40,
    "min_sum_hessian_in_leaf": 0.5,
    "seed": 1,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
TREES = 320

folder = sys.argv[1]
log, stands, target, weight = numpy.fromfile(f"{folder}/rows", numpy.float64).reshape(-1, 4).T
log = log.astype(int)
features = numpy.fromfile(f"{folder}/features", numpy.int32).reshape(len(log), -1).astype(numpy.float32)


def softmax_loss(scores, _):
    odds = stands * numpy.exp(scores)
    shares = odds / numpy.bincount(log, odds)[log]
    return weight * (shares - target), weight * shares * (1 - shares)


booster = lightgbm.train({**SETTINGS, "objective": softmax_loss}, lightgbm.Dataset(features, target), TREES)
json.dump([tree["tree_structure"] for tree in booster.dump_model()["tree_info"]], sys.stdout)
