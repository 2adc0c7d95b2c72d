"""What a process costs: CPU time, clock time and peak memory."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cost:
    cpu: float
    clock: float
    gigabytes: float
    """The peak of the largest process. Linux counts the caller's size too, so keep the caller small."""
    output: str


def measure(*command: object) -> Cost:
    words, started = list(map(str, command)), time.monotonic()
    with (
        tempfile.TemporaryFile("w+") as errors,
        subprocess.Popen(words, stdout=subprocess.PIPE, stderr=errors, text=True) as process,
    ):
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            errors.seek(0)
            sys.exit(f"{errors.read()[-2000:]}\nFailed: {' '.join(words)}")
    peak = usage.ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)
    return Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - started, peak, output)


def macroreader(*arguments: object) -> Cost:
    return measure(Path(sys.executable).with_name("macroreader"), *arguments)
