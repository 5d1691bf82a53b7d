"""Has TRL's PRMTrainer load an export, checks the labels that it makes of it, and trains for two steps.

Usage: python train_with_trl.py EXPORT.jsonl [MODEL]
Needs: pip install torch trl==1.13.0
"""

import json
import math
import sys
import tempfile
from pathlib import Path

from datasets import load_dataset
from transformers import AutoModelForTokenClassification, AutoTokenizer
from trl.experimental.prm import PRMConfig, PRMTrainer

TINY_MODEL = Path(__file__).parents[2] / "fixtures/models/llama-trl"
NO_LABEL = -100


def main(export: str, model: str = str(TINY_MODEL)) -> None:
    tokenizer = AutoTokenizer.from_pretrained(model)
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.convert_ids_to_tokens(0)
    with tempfile.TemporaryDirectory() as folder:
        trainer = PRMTrainer(
            model=AutoModelForTokenClassification.from_pretrained(model, num_labels=2),
            args=PRMConfig(
                output_dir=folder,
                max_length=None,
                max_steps=2,
                per_device_train_batch_size=2,
                use_cpu=True,
                bf16=False,
                save_strategy="no",
            ),
            train_dataset=load_dataset(
                "json", data_files=export, split="train", cache_dir=folder
            ),
            processing_class=tokenizer,
        )
        seen = [
            [label for label in row["labels"] if label != NO_LABEL]
            for row in trainer.train_dataset
        ]
        with open(export, encoding="utf8") as lines:
            written = [
                [int(label) for label in json.loads(line)["labels"]] for line in lines
            ]
        if seen != written:
            sys.exit("The trainer's labels are not the export's.")
        loss = trainer.train().training_loss
    if not math.isfinite(loss):
        sys.exit(f"The loss is {loss}.")
    print(
        f"Loaded {len(seen)} traces with {sum(map(len, seen))} step labels. Loss: {loss:.3f}."
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
