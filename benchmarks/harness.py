"""Times whole processes side by side, and prints the rows of a Markdown table."""

import asyncio
import compileall
import math
import multiprocessing
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import causelog

_FOLDER = tempfile.TemporaryDirectory(prefix="causelog-benchmark-")

# pip compiles the peers when it installs them, but not a package that is installed in place.
compileall.compile_dir(Path(causelog.__file__).parent, quiet=1)


class Timing(NamedTuple):
    seconds: float
    """Wall time of the fastest run."""
    cpu_seconds: float
    megabytes: float
    output: str
    finished: bool


def tool(name):
    """A command of the running Python environment."""
    return str(Path(sys.executable).with_name(name))


def saved(name, text):
    path = Path(_FOLDER.name, name)
    path.write_text(text, encoding="utf-8")
    return str(path)


def apart(function, *arguments):
    """Calls it in another process, since a child's peak memory starts from its parent's."""
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply(function, arguments)


def timed(command, runs=3, timeout=120):
    """The fastest of several runs. A run of more than 5 s is not repeated."""
    timings = [_once(command, timeout)]
    while len(timings) < runs and timings[0].seconds < 5:
        timings.append(_once(command, timeout))
    return min(timings)


def best_of(function, runs=3):
    """Seconds for a call in this process."""
    seconds = []
    while len(seconds) < runs and sum(seconds) < 5:
        start = time.perf_counter()
        function()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def geometric_mean(ratios):
    return math.exp(sum(map(math.log, ratios)) / len(ratios))


def table(title, *columns):
    print(f"\n## {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def time_features(title, cases, command_line, python, editor):
    """A column for each named case. An interface gives the seconds for each of its features."""
    interfaces = {
        "command line": command_line,
        "Python": python,
        "editor": lambda case: asyncio.run(editor(case)),
    }
    names, times = [], defaultdict(list)
    for name, case in cases:
        names.append(name)
        for interface, measure in interfaces.items():
            for feature, seconds in measure(case):
                times[interface, feature].append(seconds)
    table(title, "Interface", "Feature", *names)
    for key, seconds in times.items():
        row(*key, *(f"{own:.2g}" for own in seconds))


def row(*cells):
    print("| " + " | ".join(map(_cell, cells)) + " |", flush=True)


def _cell(value):
    if isinstance(value, Timing):
        return f"{value.seconds:.3g} s" if value.finished else f"gave up at {value.seconds:.0f} s"
    return f"{value:.3g}" if isinstance(value, float) else str(value)


def _once(command, timeout):
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.STDOUT)
        alarm = threading.Timer(timeout, process.kill)
        alarm.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        alarm.cancel()
        output.seek(0)
        cpu, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
        return Timing(seconds, cpu, megabytes, output.read(), process.returncode == 0)
