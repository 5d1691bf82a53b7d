"""python -m fit WORK_FOLDER MODEL_FOLDER"""

import json
import re
import sys
from dataclasses import asdict
from pathlib import Path

import numpy as np

from .calibration import calibrate_all
from .export import export
from .hazard import TREES, fit_hazard, held_out_outputs
from .table import Floats, Mask, Table, read_table
from .targets import Targets, targets_of
from .validation import figures

MANIFEST_VERSION = 2
BLIND_TREES = 100


def main(work_folder: Path, model_folder: Path) -> None:
    table = read_table(work_folder)
    targets = targets_of(table)
    model_folder.mkdir(exist_ok=True)
    layout = [name for name in table.names if name.startswith("layout.")]
    refuted = table.refuted()
    builtin, held_out = network(table, targets, table.names, TREES, refuted, model_folder / "builtin.onnx")
    blind, _ = network(
        table, targets, layout, BLIND_TREES, np.zeros_like(refuted), model_folder / "blind.onnx"
    )
    # The reader's head learns what to add to outputs for unseen problems.
    np.savez(work_folder / "held-out.npz", outputs=held_out, refuted=refuted, **asdict(targets))
    manifest = {"version": MANIFEST_VERSION, "builtin": builtin, "blind": blind}
    (model_folder / "manifest.json").write_text(manifest_text(manifest))


def manifest_text(manifest: object) -> str:
    """Indented, but with each list of numbers on one line."""
    text = json.dumps(manifest, indent=2) + "\n"
    return re.sub(r"\[[-+.,e\d\s]+\]", lambda numbers: json.dumps(json.loads(numbers[0])), text)


def network(
    table: Table, targets: Targets, names: list[str], trees: int, refuted: Mask, file: Path
) -> tuple[dict[str, object], Floats]:
    """Fits and writes one network. Returns its entry in the manifest, and its held-out outputs."""
    columns = np.array([table.names.index(name) for name in names])
    outputs = held_out_outputs(table, targets, columns, trees)
    calibrations = calibrate_all(table, targets, outputs, refuted, reads_words=names == table.names)
    validation = figures(table, targets, outputs, calibrations, refuted)
    print(file.stem, validation, flush=True)
    booster = fit_hazard(table, targets, columns, np.ones(len(table.traces), dtype=np.bool_), trees)
    entry = {
        "file": file.name,
        "domains": {domain: asdict(calibration) for domain, calibration in calibrations.items()},
        "validation": validation,
        **export(booster, names, file),
    }
    return entry, outputs


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
