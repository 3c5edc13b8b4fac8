"""Time a command, and watch the memory of all of its processes."""

import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).parents[1]


class Usage(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float  # the peak of the processes' summed resident memory


def snakemake(folder: Path, cores: int, *arguments: str, snakefile: Path = ROOT / "Snakefile") -> Usage:
    command = [sys.executable, "-m", "snakemake", "-s", str(snakefile), "-d", str(folder), f"-c{cores}"]
    peak, workers, before, start = 0, {}, _processor_seconds(), time.perf_counter()
    with tempfile.TemporaryFile() as log:
        process = psutil.Popen([*command, *arguments], cwd=ROOT, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                children = process.children(recursive=True)
                peak = max(peak, sum(each.memory_info().rss for each in (process, *children)))
                # Workers outlive their parent by a moment, so the system does not add their time to its own.
                workers |= {c.pid: sum(c.cpu_times()[:2]) for c in children if "serve()" in str(c.cmdline())}
            with suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
                process.wait(0.2)
        if process.returncode:
            log.seek(0)
            sys.exit(log.read().decode()[-3000:])
    processor = _processor_seconds() - before + sum(workers.values())
    return Usage(time.perf_counter() - start, processor, peak / 1e6)


def _processor_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
