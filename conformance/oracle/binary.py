"""Running the `framescore` binary."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("FRAMESCORE", ROOT / "target/release/framescore")).resolve()
UNIT = ("--mean", "0,0,0", "--std", "1,1,1")


def run(*arguments: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run([BINARY, *map(str, arguments)], capture_output=True, text=True, check=False)


def output(*arguments: object) -> str:
    done = run(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def refusal(*arguments: object) -> str:
    """The message of a call that must fail."""
    done = run(*arguments)
    assert done.returncode == 1, done.stderr
    return done.stderr


def score(model: Path, *arguments: object) -> list[dict[str, Any]]:
    rows = output("score", "--format", "jsonl", "--model", model, *arguments)
    return [json.loads(row) for row in rows.splitlines()]


def inspect(model: Path, *arguments: object) -> dict[str, Any]:
    return json.loads(output("inspect", "--json", model, *arguments))
