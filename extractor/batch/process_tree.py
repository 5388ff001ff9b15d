"""End a worker together with all that it has started, such as Tesseract."""

import contextlib
import os
import signal
import subprocess
import sys
from typing import Any

_KILL_ON_CLOSE, _EXTENDED_LIMITS = 0x2000, 9
"""These are Windows' JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE and JobObjectExtendedLimitInformation."""


def own_group() -> dict[str, Any]:
    """Return the arguments of Popen with which Ctrl-C reaches only the parent, which then ends its workers."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def bind_children() -> None:
    """Make Windows end this process's children when it ends itself. Elsewhere its process group serves for that."""
    if sys.platform == "win32":
        import ctypes
        from ctypes import wintypes

        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = kernel.GetCurrentProcess.restype = wintypes.HANDLE
        job = wintypes.HANDLE(kernel.CreateJobObjectW(None, None))
        limits = (wintypes.DWORD * (36 if sys.maxsize > 2**32 else 28))()
        limits[4] = _KILL_ON_CLOSE  # The flags follow two times of eight bytes each.
        kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, wintypes.HANDLE(kernel.GetCurrentProcess()))


def kill_tree(leader: int) -> None:
    """Kill a process that was started with `own_group` and has called `bind_children`, and its descendants."""
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            os.kill(leader, signal.SIGTERM)
        else:
            os.killpg(leader, signal.SIGKILL)
