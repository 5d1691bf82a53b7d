"""Makes the tiny random models in test/fixtures/models, and records what transformers makes of them.

Run it from the repository's root, with torch and transformers installed.
"""

import copy
import json
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import (
    Regex,
    Tokenizer,
    decoders,
    models,
    normalizers,
    pre_tokenizers,
    trainers,
)

FOLDER = Path("test/fixtures/models")
TAG = "<extra_0>"
MARKERS = ["<|endoftext|>", "<|im_start|>", "<|im_end|>", TAG]
SYSTEM = "Please reason step by step, and put your final answer within \\boxed{}."
QWEN_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
PROBLEM = "A shelf holds 7 jars of 12 plums. 5 plums are eaten. How many are left?"
TRACES: list[dict[str, Any]] = [
    {
        "problem": PROBLEM,
        "steps": ["There are 7 * 12 = 84 plums.", "84 - 5 = 79.", "So 79 are left."],
    },
    {
        "problem": "Löse x² = 9 für x ≥ 0.",
        "steps": ["\nSince 3² = 9,\n\n$$x = 3$$", "答案是 3 ✓"],
    },
    {
        "problem": "Count in fours.",
        "steps": [f"Then {n} + 4 = {n + 4}." for n in range(0, 80, 4)],
    },
]


@dataclass
class Spec:
    name: str
    dtype: torch.dtype
    config: dict[str, Any] = field(default_factory=dict)
    shard_size: str = "1GB"
    separator: str = "\n"
    # The spelling of config.json before transformers 5.
    is_old: bool = False


def rope(kind: str, **settings: float) -> dict[str, Any]:
    return {"rope_parameters": {"rope_type": kind, "rope_theta": 500.0, **settings}}


LLAMA3 = rope(
    "llama3",
    factor=8.0,
    low_freq_factor=1.0,
    high_freq_factor=4.0,
    original_max_position_embeddings=64,
)
YARN = rope("yarn", factor=4.0, original_max_position_embeddings=256)
SPECS = [
    Spec("qwen2-prm", torch.bfloat16, rope("default"), shard_size="30KB", is_old=True),
    Spec(
        "qwen2-trl",
        torch.float32,
        {"hidden_size": 36, "num_attention_heads": 6, "intermediate_size": 50},
    ),
    Spec("qwen3-trl", torch.bfloat16, {"head_dim": 24, **YARN}, separator="\n\n"),
    Spec(
        "llama-trl",
        torch.float16,
        {"attention_bias": True, "mlp_bias": True, **LLAMA3},
        is_old=True,
    ),
    Spec(
        "qwen2-causal",
        torch.bfloat16,
        {"tie_word_embeddings": True, **rope("linear", factor=2.0)},
    ),
    Spec("qwen3-causal", torch.float16, {"head_dim": 16, "num_key_value_heads": 1}),
    Spec(
        "llama-causal",
        torch.bfloat16,
        {"num_key_value_heads": 4, **LLAMA3},
        shard_size="30KB",
    ),
    Spec(
        "smollm3-causal",
        torch.bfloat16,
        {
            "num_hidden_layers": 4,
            "no_rope_layer_interval": 3,
            "tie_word_embeddings": False,
            "bos_token_id": None,
            "pad_token_id": None,
            **rope("default"),
        },
    ),
]


class QwenRewardModel(transformers.Qwen2PreTrainedModel):
    """The layout of Qwen2.5-Math-PRM, whose class is not part of transformers."""

    def __init__(self, config: Any) -> None:
        super().__init__(config)
        width = config.hidden_size
        self.model = transformers.Qwen2Model(config)
        self.score = torch.nn.Sequential(
            torch.nn.Linear(width, width), torch.nn.ReLU(), torch.nn.Linear(width, 2)
        )
        self.post_init()

    def forward(self, input_ids: torch.Tensor) -> tuple[torch.Tensor]:
        return (self.score(self.model(input_ids).last_hidden_state),)


def make_tokenizer(is_llama: bool) -> Any:
    """Qwen's byte-level kind, or Llama 2's with marked spaces and a token to begin with."""
    tokenizer = Tokenizer(models.BPE(unk_token=MARKERS[0] if is_llama else None))
    if is_llama:
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first")
        tokenizer.decoder = decoders.Metaspace(prepend_scheme="first")
    else:
        tokenizer.normalizer = normalizers.NFC()
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
            [
                pre_tokenizers.Split(Regex(QWEN_WORDS), "isolated"),
                pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
            ]
        )
        tokenizer.decoder = decoders.ByteLevel()
    alphabet = (
        [chr(code) for code in range(33, 127)]
        if is_llama
        else pre_tokenizers.ByteLevel.alphabet()
    )
    trainer = trainers.BpeTrainer(
        vocab_size=170 if is_llama else 310,
        special_tokens=MARKERS,
        initial_alphabet=alphabet,
        show_progress=False,
    )
    texts = [
        text + "\n" for trace in TRACES for text in [trace["problem"], *trace["steps"]]
    ]
    tokenizer.train_from_iterator([SYSTEM, *texts, *["\n\n"] * 9], trainer)
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        bos_token=MARKERS[0] if is_llama else None,
        eos_token="<|im_end|>",
        chat_template=TEMPLATE,
    )


def make_model(spec: Spec, vocabulary: int) -> Any:
    architecture, recipe = spec.name.split("-")
    sizes = {
        "num_hidden_layers": 2,
        "hidden_size": 32,
        "intermediate_size": 64,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
    }
    config = transformers.AutoConfig.for_model(
        architecture,
        **{**sizes, **spec.config},
        vocab_size=vocabulary,
        max_position_embeddings=1024,
        eos_token_id=MARKERS.index("<|im_end|>"),
    )
    auto = (
        transformers.AutoModelForCausalLM
        if recipe == "causal"
        else transformers.AutoModelForTokenClassification
    )
    model = QwenRewardModel(config) if recipe == "prm" else auto.from_config(config)
    # Left as initialised, with norms of one, biases of zero and scores near a half, a model would hide most faults.
    for name, weight in model.named_parameters():
        spread = weight.shape[-1] ** -0.5 if weight.dim() == 2 else 0.3
        gain = (
            2
            if name == "score.2.weight"
            else 0.2
            if "embed" in name and config.tie_word_embeddings
            else 1
        )
        values = torch.randn_like(weight) * spread * gain + ("norm" in name)
        weight.copy_(values.to(spec.dtype))
    return model.eval()


def save(spec: Spec, model: Any, tokenizer: Any) -> None:
    folder = FOLDER / spec.name
    shutil.rmtree(folder, ignore_errors=True)
    copy.deepcopy(model).to(spec.dtype).save_pretrained(
        folder, max_shard_size=spec.shard_size
    )
    tokenizer.save_pretrained(folder, save_jinja_files=not spec.is_old)
    tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    config = json.loads((folder / "config.json").read_text())
    if isinstance(model, QwenRewardModel):
        config["architectures"] = ["Qwen2ForProcessRewardModel"]
    if spec.is_old:
        scaling = config.pop("rope_parameters")
        config["rope_theta"] = scaling.pop("rope_theta")
        config["rope_scaling"] = None if scaling["rope_type"] == "default" else scaling
        config.pop("layer_types", None)
    (folder / "config.json").write_text(json.dumps(config, indent=2) + "\n")


def qwen_scores(
    model: Any, tokenizer: Any, problem: str, steps: list[str]
) -> list[float]:
    turns = {"system": SYSTEM, "user": problem, "assistant": TAG.join(steps) + TAG}
    messages = [{"role": role, "content": content} for role, content in turns.items()]
    ids = torch.tensor(
        tokenizer.encode(tokenizer.apply_chat_template(messages, tokenize=False))
    )
    return (
        model(ids[None])[0][0]
        .softmax(-1)[ids == tokenizer.convert_tokens_to_ids(TAG), 1]
        .tolist()
    )


def trl_scores(
    model: Any, tokenizer: Any, separator: str, problem: str, steps: list[str]
) -> list[float]:
    ids = [] if tokenizer.bos_token_id is None else [tokenizer.bos_token_id]
    ids += tokenizer.encode(problem, add_special_tokens=False)
    ends = []
    for step in steps:
        ids += tokenizer.encode(step, add_special_tokens=False) + tokenizer.encode(
            separator, add_special_tokens=False
        )
        ends.append(len(ids) - 1)
    return model(torch.tensor([ids]))[0][0].softmax(-1)[ends, 1].tolist()


def causal_record(model: Any, tokenizer: Any) -> dict[str, Any]:
    messages = [{"role": "user", "content": " ".join([PROBLEM, *TRACES[2]["steps"]])}]
    ids = tokenizer.apply_chat_template(
        messages, add_generation_prompt=True, return_tensors="pt"
    )["input_ids"]
    written = model.generate(ids, max_new_tokens=24, do_sample=False)[0, ids.shape[1] :]
    logits = [round(logit, 5) for logit in model(ids).logits[0, -1].tolist()]
    return {
        "messages": messages,
        "prompt": ids[0].tolist(),
        "logits": logits,
        "greedy": written.tolist(),
    }


def record(spec: Spec) -> dict[str, Any]:
    torch.manual_seed(0)
    tokenizer = make_tokenizer(spec.name.startswith("llama"))
    model = make_model(spec, len(tokenizer) + 2)
    save(spec, model, tokenizer)
    if spec.name.endswith("causal"):
        return causal_record(model, tokenizer)
    if spec.name.endswith("prm"):
        return {"scores": [qwen_scores(model, tokenizer, **trace) for trace in TRACES]}
    scores = [trl_scores(model, tokenizer, spec.separator, **trace) for trace in TRACES]
    return {"scores": scores, "separator": spec.separator}


if __name__ == "__main__":
    torch.set_grad_enabled(False)
    records = {spec.name: record(spec) for spec in SPECS}
    recorded = {
        "transformers": transformers.__version__,
        "traces": TRACES,
        "models": records,
    }
    (FOLDER / "recorded.json").write_text(
        json.dumps(recorded, ensure_ascii=False) + "\n"
    )
