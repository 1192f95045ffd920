"""A busy neighbour, which leaves a process only a share of its time: PID DELAY_SECONDS SHARE.

It multiplies matrices while the process is stopped. Cores often share their arithmetic units and
caches, so a core that fell idle would make the other workers faster than in an undisturbed run.
"""

import os
import signal
import sys
import time
from pathlib import Path

import numpy

PERIOD_SECONDS = 0.1
BUSY_TICKS = 5


def processor_ticks(pid: int) -> int:
    fields = Path(f"/proc/{pid}/stat").read_text().split()
    return int(fields[13]) + int(fields[14])


def wait_until_busy(pid: int) -> None:
    while True:
        before = processor_ticks(pid)
        time.sleep(PERIOD_SECONDS)
        if processor_ticks(pid) - before >= BUSY_TICKS:
            return


def main(pid: int, delay_seconds: float, share: float) -> None:
    a, c = numpy.ones((256, 256)), numpy.empty((256, 256))
    wait_until_busy(pid)
    # Noticing that has taken about one period.
    time.sleep(max(0, delay_seconds - PERIOD_SECONDS))
    while True:
        os.kill(pid, signal.SIGSTOP)
        end = time.monotonic() + (1 - share) * PERIOD_SECONDS
        while time.monotonic() < end:
            numpy.matmul(a, a, c)
        os.kill(pid, signal.SIGCONT)
        time.sleep(share * PERIOD_SECONDS)


if __name__ == "__main__":
    main(int(sys.argv[1]), float(sys.argv[2]), float(sys.argv[3]))
