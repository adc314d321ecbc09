"""Brings the data sets of `data.toml` into one folder. A set that is there already is kept."""

import logging
import re
import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

MANIFEST = Path(__file__).resolve().parents[2] / "data.toml"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class DataSet:
    """An entry of the manifest."""

    name: str
    use: str
    licence: str
    origin: str = ""
    repository: str = ""
    commit: str = ""
    files: str = ""


def manifest() -> list[DataSet]:
    """Every set."""
    return [DataSet(**entry) for entry in tomllib.loads(MANIFEST.read_text())["set"]]


def _git(clone: Path, *arguments: str, check: bool = True) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(["git", "-C", clone, *arguments], stdout=subprocess.PIPE, check=check)


def _extract(wanted: DataSet, clone: Path, folder: Path) -> None:
    """A file keeps the name of its parent folder, which often tells what it shows."""
    names = _git(clone, "ls-tree", "-r", "-z", "--name-only", wanted.commit).stdout.decode()
    for name in filter(re.compile(wanted.files).fullmatch, names.split("\0")):
        blob = _git(clone, "cat-file", "blob", f"{wanted.commit}:{name}", check=False)
        if blob.returncode:
            log.warning("%s lacks %s, so it is left out", clone, name)
            continue
        path = folder.joinpath(*PurePosixPath(name).parts[-2:])
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(blob.stdout)


def gather(sets: list[DataSet], data: Path, clones: Path) -> None:
    """`clones` holds a repository as OWNER+NAME. One that lacks its commit fetches it."""
    missing = [each for each in sets if not (data / each.name).is_dir()]
    if lacking := [each.name for each in missing if not each.files]:
        raise SystemExit(f"{data} lacks {', '.join(lacking)}; README.md says what to put there")
    for each in missing:
        clone = clones / each.repository.replace("/", "+")
        if not clone.exists():
            clone.mkdir(parents=True)
            _git(clone, "init", "--quiet", "--bare")
        if _git(
            clone, "rev-parse", "-q", "--verify", f"{each.commit}^{{commit}}", check=False
        ).returncode:
            _git(clone, "fetch", "--depth=1", f"https://github.com/{each.repository}", each.commit)
        partial = data / f"{each.name}.partial"
        _extract(each, clone, partial)
        partial.rename(data / each.name)
        log.info("gathered %s", each.name)
