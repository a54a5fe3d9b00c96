"""Sets up a worker's process: its interpreter, its allocator, its open files and its end."""

import ctypes
import gc
import multiprocessing
import platform
import signal
import sys
from contextlib import suppress
from threading import Thread

from rollwright.memory import MEGABYTE

_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3
_M_ARENA_MAX = -8
_MOST_FILES = 65_536
_FILES_OF_ITS_OWN = 256


def tune_runtime() -> None:
    """Call once all that lasts as long as the worker has been made."""
    # A lookup needs the interpreter back several times while a heavy job runs beside it.
    sys.setswitchinterval(0.0005)
    gc.freeze()
    # Nobody is answered during a collection, which takes up to a microsecond an object.
    # An ordinary request holds too few objects to start one, and frequent old ones stay short.
    gc.set_threshold(5_000, 2, 2)
    if platform.libc_ver()[0] == "glibc":
        # Left to itself, glibc keeps for ever the memory of the largest answer it has held.
        set_option = ctypes.CDLL(None).mallopt
        set_option(_M_MMAP_THRESHOLD, 2 * MEGABYTE)
        set_option(_M_TRIM_THRESHOLD, 4 * MEGABYTE)
        set_option(_M_ARENA_MAX, 1)


def most_connections() -> int:
    """Raises the limit on open files, and leaves some: a worker with none can accept nobody."""
    if sys.platform == "win32":
        return _MOST_FILES
    import resource  # Windows lacks it.

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft < _MOST_FILES:
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, _MOST_FILES), hard))
    files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return max(files // 2, files - _FILES_OF_ITS_OWN)


def stop_with_parent() -> None:
    """A parent that is killed cannot stop its workers, and they would keep its port."""
    if parent := multiprocessing.parent_process():

        def wait_and_stop() -> None:
            parent.join()
            signal.raise_signal(signal.SIGTERM)

        Thread(target=wait_and_stop, name="parent", daemon=True).start()
