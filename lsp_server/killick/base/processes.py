"""Other processes on this machine."""

import os
import sys
from contextlib import suppress
from pathlib import Path

if sys.platform == "win32":
    import _winapi

    def is_running(pid: int) -> bool:
        """`os.kill` is no way to ask here: whatever the signal, it acts on the process."""
        try:
            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, pid)
        except (OSError, OverflowError) as error:
            return isinstance(error, PermissionError)
        try:
            return _winapi.WaitForSingleObject(handle, 0) == _winapi.WAIT_TIMEOUT
        finally:
            _winapi.CloseHandle(handle)

else:

    def is_running(pid: int) -> bool:
        try:
            os.kill(pid, 0)
        except (OSError, OverflowError) as error:
            return isinstance(error, PermissionError)
        with suppress(OSError):  # One that has ended keeps its id until its parent takes note.
            return not Path(f"/proc/{pid}/stat").read_bytes().rpartition(b") ")[2].startswith(b"Z")
        return True
