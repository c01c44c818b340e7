"""Random streams that depend on their labels and nothing else."""

import hashlib
import json
import random
import secrets

MAX_SEED = 2**64 - 1


def stream(*labels: str | int | None) -> random.Random:
    """A generator of its own for each list of labels, so neighbouring seeds share nothing."""
    digest = hashlib.sha256(json.dumps(labels).encode()).digest()
    return random.Random(int.from_bytes(digest))


def fresh_seed() -> int:
    """Too many to search through, yet exact as a JavaScript number."""
    return secrets.randbits(53)
