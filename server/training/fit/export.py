"""Writes boosted trees as an ONNX graph from `features` [steps, n] to `wrong` [steps, 1]."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import onnx
from onnx import TensorProto, helper

# The newest that onnxruntime 1.23 reads is 11; this one is enough for tree ensembles.
IR_VERSION = 8


def export(booster: lightgbm.Booster, names: list[str], file: Path) -> dict[str, object]:
    """Returns the features that the trees use, in the order of the graph's input, and their splits."""
    used = np.flatnonzero(booster.feature_importance()).tolist()
    save([trees_node(booster, used, "wrong")], len(used), file)
    return {"features": [names[column] for column in used], "splits": splits_in(file)}


def trees_node(booster: lightgbm.Booster, used: list[int], output: str) -> onnx.NodeProto:
    attributes: dict[str, Any] = defaultdict(list)
    for tree, info in enumerate(booster.dump_model()["tree_info"]):
        add_tree(attributes, tree, info["tree_structure"], used)
    return helper.make_node(
        "TreeEnsembleRegressor", ["features"], [output], domain="ai.onnx.ml", n_targets=1, **attributes
    )


def save(nodes: list[onnx.NodeProto], width: int, file: Path) -> None:
    graph = helper.make_graph(
        nodes,
        file.stem,
        [helper.make_tensor_value_info("features", TensorProto.FLOAT, ["steps", width])],
        [helper.make_tensor_value_info("wrong", TensorProto.FLOAT, ["steps", 1])],
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("ai.onnx.ml", 3)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)
    onnx.checker.check_model(model)
    onnx.save(model, file)


def splits_in(file: Path) -> list[list[float]]:
    """For each feature, the values that the trees compare it with, in rising order."""
    nodes = {each.name: helper.get_attribute_value(each) for each in onnx.load(file).graph.node[0].attribute}
    branches = np.array(nodes["nodes_modes"]) != b"LEAF"
    features = np.array(nodes["nodes_featureids"])[branches]
    values = np.array(nodes["nodes_values"], dtype=np.float32)[branches]
    splits = [np.unique(values[features == each]) for each in np.unique(features)]
    # By way of text, which has no more digits than a 32-bit number needs.
    return [[float(str(value)) for value in each] for each in splits]


def add_tree(attributes: dict[str, Any], tree: int, root: dict[str, Any], used: list[int]) -> None:
    queue = [root]
    for index, node in enumerate(queue):
        is_leaf = "leaf_value" in node
        fields = {
            "nodes_treeids": tree,
            "nodes_nodeids": index,
            "nodes_modes": "LEAF" if is_leaf else "BRANCH_LEQ",
            "nodes_featureids": 0 if is_leaf else used.index(node["split_feature"]),
            "nodes_values": 0.0 if is_leaf else float(node["threshold"]),
            "nodes_truenodeids": 0 if is_leaf else len(queue),
            "nodes_falsenodeids": 0 if is_leaf else len(queue) + 1,
        }
        if is_leaf:
            weight = float(node["leaf_value"])
            fields |= {
                "target_treeids": tree,
                "target_nodeids": index,
                "target_ids": 0,
                "target_weights": weight,
            }
        else:
            queue += [node["left_child"], node["right_child"]]
        for name, value in fields.items():
            attributes[name].append(value)
