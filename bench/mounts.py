"""Runs a mounter as users do, in the background, and measures work on its mount."""

import ctypes
import os
import resource
import shutil
import statistics
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36
PEERS = ("mount-zip", "fuse-zip", "ratarmount")

Words = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu: float  # of the daemon and its readers together
    peak_mb: float  # of the daemon, or of the command that mounted

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.seconds + other.seconds, self.cpu + other.cpu, max(self.peak_mb, other.peak_mb))


class Results:
    """Costs by row and by program, over several rounds."""

    def __init__(self) -> None:
        self.rows: dict[str, dict[str, list[Cost]]] = defaultdict(lambda: defaultdict(list))

    def add(self, row: str, program: str, cost: Cost) -> None:
        self.rows[row][program].append(cost)

    def median(self, row: str, program: str) -> Cost:
        costs = self.rows[row][program]
        return Cost(*(statistics.median(getattr(c, name) for c in costs) for name in ("seconds", "cpu", "peak_mb")))


def adopt_daemons() -> None:
    """Makes each daemon a child of this process, so that it can be found and waited for."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def children() -> list[int]:
    return [int(pid) for pid in Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()]


def run(words: Words, descriptors: int | None = None) -> Cost:
    """Throws away what the command prints, unless it fails."""

    def limit() -> None:
        assert descriptors is not None
        resource.setrlimit(resource.RLIMIT_NOFILE, (descriptors, descriptors))

    start = time.perf_counter()
    child = subprocess.Popen(words, stdout=subprocess.DEVNULL, preexec_fn=limit if descriptors else None)
    _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        raise subprocess.CalledProcessError(child.returncode, words)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def shell(script: str, *arguments: Path) -> Callable[[], Cost]:
    return lambda: run(["bash", "-o", "pipefail", "-ec", script, "bash", *arguments])


class Mount:
    def __init__(self, path: Path, textures: Path, cost: Cost, daemon: int) -> None:
        self.path, self.textures, self.cost, self.daemon = path, textures, cost, daemon

    def measure(self, work: Callable[[], Cost]) -> Cost:
        before = self._cpu()
        cost = work()
        status = dict(line.split(":", 1) for line in Path(f"/proc/{self.daemon}/status").read_text().splitlines())
        return Cost(cost.seconds, cost.cpu + self._cpu() - before, int(status["VmHWM"].split()[0]) / 1024)

    def run(self, script: str) -> Cost:
        """The script gets the folder of textures as $1, and the mount point as $2."""
        return self.measure(shell(script, self.textures, self.path))

    def _cpu(self) -> float:
        fields = Path(f"/proc/{self.daemon}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


class Mounter:
    def __init__(self, name: str, program: str | Path, scratch: Path) -> None:
        self.name, self.program = name, program
        self.index, self.point = scratch / f"index-{name}", scratch / "mount"

    def forget(self) -> None:
        """Makes the next mount a first one."""
        shutil.rmtree(self.index, ignore_errors=True)

    @contextmanager
    def mounted(self, source: Path, options: str = "ro", descriptors: int | None = None) -> Iterator[Mount]:
        self.index.mkdir(exist_ok=True)
        self.point.mkdir(exist_ok=True)
        flags: Words = {
            "mipfs": ["-o", f"index_dir={self.index},{options}"],
            "mount-zip": ["-q"],
            "fuse-zip": ["-r"],
            "ratarmount": ["--index-file", str(self.index / "index.sqlite")],
        }[self.name]
        others = children()
        cost = run([self.program, *flags, source, self.point], descriptors)
        daemons = [child for child in children() if child not in others]
        try:
            yield Mount(self.point, self.point / "dds" if self.name == "mipfs" else self.point, cost, daemons[-1])
        finally:
            subprocess.run(["fusermount3", "-uz", self.point], check=True)
            for daemon in daemons:
                os.waitpid(daemon, 0)


def peers_on_path(scratch: Path, names: Sequence[str]) -> list[Mounter]:
    return [Mounter(name, program, scratch) for name in names if (program := shutil.which(name))]
