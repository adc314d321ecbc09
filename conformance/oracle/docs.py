"""Taking code blocks out of the docs and running them as a reader would."""

import contextlib
import os
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from .binary import BINARY, ROOT


def blocks(page: str, heading: str) -> list[tuple[str, str]]:
    """The language and text of each block between `heading` and the next heading."""
    found, current = [], None
    pattern = r"^```(\w*)[^\n]*\n(.*?)^```$|^#+ ([^\n]*)"
    for match in re.finditer(pattern, (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL):
        if match[3]:
            current = match[3]
        elif current == heading:
            found.append((match[1], match[2]))
    assert found, f"docs/{page} has no code under {heading!r}"
    return found


def follow(page: str, heading: str, folder: Path) -> tuple[dict[str, Any], str]:
    """Runs a section's Python and shell in `folder`. Returns Python's variables and the shell's output."""
    variables: dict[str, Any] = {}
    printed = ""
    with contextlib.chdir(folder), tempfile.TemporaryDirectory() as tools:
        (Path(tools) / "framescore").symlink_to(BINARY)
        environment = {**os.environ, "PATH": tools + os.pathsep + os.environ["PATH"]}
        for language, text in blocks(page, heading):
            if language == "python":
                # In this process, because importing PyTorch takes longer than any recipe.
                exec(compile(text, f"docs/{page}: {heading}", "exec"), variables)
            elif language == "sh":
                shell = ["sh", "-ec", text]
                printed += subprocess.check_output(shell, env=environment, text=True)
    return variables, printed
