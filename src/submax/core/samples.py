"""Small inputs that between them run every kernel, to warm a process up."""

import json

SAMPLES = (
    "Models load once.\nNo later call waits for them. " * 4,
    json.dumps(
        [{"id": n, "text": "Loading takes time. No request should wait for it. " * 20} for n in (1, 2)]
    ),
    "".join(f"2025-01-01 00:00:{n:02} INFO step {n} is ready\n" for n in range(30)),
    "".join(f"def step_{n}(value):\n    if value:\n        return {n}\n\n\n" for n in range(30)),
    "".join(f"void step{n}(int value) {{\n  use(value);\n}}\n" for n in range(30)),
)
