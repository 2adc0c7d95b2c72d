"""Runs the real command in a process of its own, and kills it at random moments."""

import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
# Importing takes longer than a small job, so the clock starts when it is over.
_LAUNCHER = """
import reader.cli.app, reader.index.batches, reader.index.build
reader.index.batches.SHARD_BYTES = 12_000
{prelude}
print("ready", flush=True)
reader.cli.app.main()
"""


def start(*arguments, prelude=""):
    """`prelude` is Python that runs before the command, such as more imports."""
    process = subprocess.Popen(
        [sys.executable, "-c", _LAUNCHER.format(prelude=prelude), *map(str, arguments)],
        cwd=ROOT,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    assert process.stdout.readline() == "ready\n", process.communicate()[1]
    return process


def finish(*arguments, prelude=""):
    """Run the command to its end, and return the seconds that it took after its imports."""
    process = start(*arguments, prelude=prelude)
    began = time.monotonic()
    _, errors = process.communicate()
    assert process.returncode == 0, errors
    return time.monotonic() - began


def kill_at_random_moments(command, *, times=20, prelude="", seed=0):
    """Kill `command(number)` `times` times in all, and return how many numbers that took.

    Each number stands for an output of its own. Number 0 runs undisturbed; every later one is killed and
    started again until it is let finish.
    """
    chance = random.Random(seed)
    seconds = finish(*command(0), prelude=prelude)
    number, kills = 1, 0
    while kills < times:
        process = start(*command(number), prelude=prelude)
        try:
            _, errors = process.communicate(timeout=chance.uniform(0, seconds * 0.7))
            assert process.returncode == 0, errors
            number += 1
        except subprocess.TimeoutExpired:
            os.kill(process.pid, signal.SIGKILL)
            process.communicate()
            kills += 1
    finish(*command(number), prelude=prelude)
    return number + 1
