"""PyTorch's entry in the contest that contest.ts describes."""

import json
import resource
import sys
import time
from pathlib import Path

import torch
import transformers

if __name__ == "__main__":
    contest = json.loads(Path(sys.argv[1]).read_text())
    torch.set_num_threads(contest["threads"])
    torch.set_grad_enabled(False)
    model = transformers.AutoModelForCausalLM.from_pretrained(
        contest["published"], dtype=torch.float32
    )
    prompt = torch.tensor([contest["prompt"]])
    prefill, decode = [], []
    for _ in range(contest["rounds"]):
        start = time.perf_counter()
        output = model(prompt, logits_to_keep=1)
        prefill.append(time.perf_counter() - start)
        start = time.perf_counter()
        for _ in range(contest["newTokens"]):
            output = model(
                output.logits.argmax(-1), past_key_values=output.past_key_values
            )
        decode.append(time.perf_counter() - start)
        del output
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (
        1 if sys.platform == "darwin" else 1024
    )
    model(prompt).logits[0].log_softmax(-1).numpy().tofile(contest["reference"])
    print(
        json.dumps(
            {
                "prefillSeconds": min(prefill),
                "decodeSeconds": min(decode),
                "peakBytes": peak,
            }
        )
    )
