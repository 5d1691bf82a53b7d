"""Records what transformers makes of SmolLM2-135M-Instruct in fp32. Run it from the repository's root."""

import json
from pathlib import Path

import torch
import transformers

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"
QUESTION = "A shelf holds 7 jars of 12 plums, and 5 plums are eaten. Explain how many are left — größer als 70?"
TOP = 20

if __name__ == "__main__":
    torch.set_grad_enabled(False)
    tokenizer = transformers.AutoTokenizer.from_pretrained(NAME)
    model = transformers.AutoModelForCausalLM.from_pretrained(NAME, dtype=torch.float32)
    messages = [{"role": "user", "content": QUESTION}]
    prompt = tokenizer.apply_chat_template(
        messages, add_generation_prompt=True, return_tensors="pt"
    )["input_ids"]
    tokens = model.generate(prompt, max_new_tokens=32, do_sample=False)
    logits, top_tokens = model(tokens).logits[0].topk(TOP)
    recorded = {
        "transformers": transformers.__version__,
        "messages": messages,
        "prompt": prompt[0].tolist(),
        "greedy": tokens[0, prompt.shape[1] :].tolist(),
        "text": tokenizer.decode(
            tokens[0, prompt.shape[1] :], skip_special_tokens=True
        ),
        "topTokens": top_tokens.tolist(),
        "topLogits": [[round(logit, 4) for logit in row] for row in logits.tolist()],
    }
    Path("test/fixtures/models/smollm2.json").write_text(
        json.dumps(recorded, ensure_ascii=False) + "\n"
    )
