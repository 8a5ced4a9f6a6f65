"""Run a command, and write its time, CPU time and peak memory to a file.

A process of its own, because a child's peak memory starts at that of its parent.
"""

import os
import sys
import time

if __name__ == "__main__":
    report, *command = sys.argv[1:]
    started = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
    seconds = time.perf_counter() - started
    figures = f"{seconds} {usage.ru_utime + usage.ru_stime} {usage.ru_maxrss * 1024 / 1e6}"
    os.write(os.open(report, os.O_WRONLY), figures.encode())
    sys.exit(os.waitstatus_to_exitcode(status))
