"""Runs a program, and measures it from outside."""
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass


class Failed(Exception):
    """A program did not end with status 0."""


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    output: str


def run(*command: object) -> Run:
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode != 0:
            raise Failed(f"{' '.join(words[:3])} ended with status {process.returncode}:\n{errors.read()[-1000:]}")
        return Run(seconds, 1024 * usage.ru_maxrss, output.read())
