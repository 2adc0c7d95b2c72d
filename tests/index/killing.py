"""Runs the real command in a process of its own, and kills it at random moments."""

import multiprocessing
import random
import subprocess
import sys
import time
from pathlib import Path

import reader.cli.app
import reader.index.batches
import reader.loop.run

ROOT = Path(__file__).parents[2]
_SHARD_BYTES = 12_000
# Importing takes longer than a small job, so the clock starts when it is over.
_LAUNCHER = """
import reader.cli.app, reader.index.batches, reader.index.build
reader.index.batches.SHARD_BYTES = {shard_bytes}
{prelude}
print("ready", flush=True)
reader.cli.app.main()
"""


def start(*arguments, prelude=""):
    """`prelude` is Python that runs before the command, such as more imports."""
    process = subprocess.Popen(
        [
            sys.executable,
            "-c",
            _LAUNCHER.format(prelude=prelude, shard_bytes=_SHARD_BYTES),
            *map(str, arguments),
        ],
        cwd=ROOT,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    assert process.stdout.readline() == "ready\n", process.communicate()[1]
    return process


def kill_at_random_moments(command, times=8):
    """Kill `command(number)` `times` times in all, and return how many numbers that took.

    Each number stands for an output of its own. Number 0 runs undisturbed; every later one is killed and
    started again until it is let finish.
    """
    chance = random.Random(0)
    seconds = _lasts(command(0))
    number, kills = 1, 0
    while kills < times:
        if _lasts(command(number), at_most=chance.uniform(0, seconds * 0.7)) is None:
            kills += 1
        else:
            number += 1
    _lasts(command(number))
    return number + 1


def _lasts(arguments, at_most=None):
    """The command's seconds, or None if it was killed. It is forked, so that the imports are paid once."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, "reader.check.report", "reader.index.build"])
    process = context.Process(target=_command, args=[arguments])
    process.start()
    began = time.monotonic()
    process.join(at_most)
    if process.is_alive():
        process.kill()
        return process.join()
    assert process.exitcode == 0
    return time.monotonic() - began


def _command(arguments):
    reader.index.batches.SHARD_BYTES = _SHARD_BYTES
    reader.loop.run.train_micro_reader = lambda *arguments: None
    sys.argv = ["macroreader", *map(str, arguments)]
    reader.cli.app.main()
