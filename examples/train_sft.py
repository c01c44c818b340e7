"""Fine-tuning on exported episodes with TRL's SFTTrainer. Needs the `trl` extra.

dataops eval --agent solver --task task_1 --episodes 200 --log build/solver.jsonl
dataops export build/solver.jsonl --output build/chats.jsonl
python examples/train_sft.py build/chats.jsonl
"""

from pathlib import Path

import torch
import typer
from datasets import load_dataset
from trl import SFTConfig, SFTTrainer


def train(
    chats: Path,
    model: str = "Qwen/Qwen3-1.7B",
    steps: int = 100,
    batch: int = 8,
    learning_rate: float = 2e-5,
    chat_template: str | None = None,
    output: Path = Path("build/sft"),
) -> None:
    """Give a --chat-template (a .jinja file) for a model whose own template knows no tools."""
    trainer = SFTTrainer(
        model=model,
        train_dataset=load_dataset("json", data_files=str(chats), split="train"),
        args=SFTConfig(
            output_dir=str(output),
            max_steps=steps,
            per_device_train_batch_size=1,
            gradient_accumulation_steps=batch,
            learning_rate=learning_rate,
            max_length=None,  # the default cuts a chat before its first action
            assistant_only_loss=True,
            chat_template_path=chat_template,
            logging_steps=1,
            use_cpu=not torch.accelerator.is_available(),
            bf16=torch.cuda.is_available(),
        ),
    )
    trainer.train()
    trainer.save_model()


if __name__ == "__main__":
    typer.run(train)
