"""Running a command under a memory cap, and what it cost. Linux only."""

import os
import resource
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Cost:
    cpu_seconds: float
    peak_mb: float
    exit_code: int
    output: str  # standard output and error together


def run_capped(
    command: Sequence[str], cap_mb: int, environment: Mapping[str, str] | None = None
) -> Cost:
    """The cap is on what the process may allocate. `environment` adds to this process's own."""

    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (cap_mb * 10**6, cap_mb * 10**6))

    variables = {**os.environ, "OPENBLAS_NUM_THREADS": "1", **(environment or {})}
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        child = subprocess.Popen(
            command, stdout=output, stderr=output, env=variables, preexec_fn=cap
        )
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        return Cost(
            cpu_seconds=usage.ru_utime + usage.ru_stime,
            peak_mb=usage.ru_maxrss * 1024 / 1e6,
            exit_code=child.returncode,
            output=output.read().strip(),
        )
