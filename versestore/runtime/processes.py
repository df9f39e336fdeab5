"""A child process that calls functions for its parent, and can be killed at any time.

The standard pools will not do: they cannot stop one hung task, lose every task when one crashes, and run the user's
script again unless it guards against that.
"""

import atexit
import gc
import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

from versestore.runtime.errors import VersestoreError

# Workers share the cores between them, so none should start threads of its own.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# glibc and Arrow would hand each large array back to the system, and fault its pages in again for the next.
_KEEP_MEMORY = {
    "GLIBC_TUNABLES": f"glibc.malloc.mmap_threshold={32 << 20}:glibc.malloc.trim_threshold={256 << 20}",
    "ARROW_DEFAULT_MEMORY_POOL": "system",
}
_START = "import sys; sys.path[:] = sys.argv[3:]; from versestore.runtime.processes import serve; serve(*sys.argv[1:3])"


class WorkerLost(VersestoreError):
    """A task crashed its process or ran out of time."""


class Worker:
    """Runs one task at a time. After a crash or a timeout, the next task gets a new process."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._scratch = ""
        self._lock, self._busy = threading.Lock(), threading.Lock()
        self._stopped = False

    def call(self, function: Callable[[Any], Any], task: Any, timeout: float | None) -> Any:
        with self._busy:
            return self._call(function, task, timeout)

    def _call(self, function: Callable[[Any], Any], task: Any, timeout: float | None) -> Any:
        import cloudpickle  # it also carries taggers that were defined in a script or a notebook

        request, process = cloudpickle.dumps((function, task)), self._running()
        assert process.stdin and process.stdout
        late = threading.Event()

        def give_up() -> None:
            late.set()
            self._end()

        limit = threading.Timer(timeout or threading.TIMEOUT_MAX, give_up)
        limit.daemon = True
        try:
            _send(request, process.stdin)
            pickle.load(process.stdout)  # starting up and importing do not count against the task's time
            limit.start()
            failed, result = pickle.load(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self._end()
            cause = f"gave no answer in {timeout:g} s" if late.is_set() else "crashed its worker process"
            raise WorkerLost(cause) from None
        except BaseException:
            self._end()  # part of its answer may be left in the pipe
            raise
        finally:
            limit.cancel()
        if failed:
            raise result
        return result

    def stop(self) -> None:
        self._stopped = True
        self._end()

    def _running(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._stopped:
                raise WorkerLost("was stopped")
            if self._process is None:
                # It ends by being killed, so its temporary files, such as espeak's, go where we can delete them.
                self._scratch = tempfile.mkdtemp(prefix="versestore-")
                # In a session of its own, it does not get the terminal's Ctrl-C: the parent does, and stops it.
                self._process = subprocess.Popen(
                    [sys.executable, "-c", _START, self._scratch, str(os.getpid()), *sys.path],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=_KEEP_MEMORY
                    | os.environ
                    | _ONE_THREAD
                    | {"TMPDIR": self._scratch, "PYTHONIOENCODING": "utf-8:backslashreplace"},
                    start_new_session=True,
                    creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
                )
            return self._process

    def _end(self) -> None:
        with self._lock:
            process, scratch, self._process = self._process, self._scratch, None
        if process:
            with suppress(OSError), process:
                _kill_with_children(process.pid)
            shutil.rmtree(scratch, ignore_errors=True)


def _send(message: bytes, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _kill_with_children(pid: int) -> None:
    if sys.platform == "win32":
        os.kill(pid, signal.SIGTERM)
    else:
        os.killpg(pid, signal.SIGKILL)


def collect_garbage_rarely() -> None:
    """For a process of our own: it makes millions of objects and few cycles, so searching for them is wasted."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def serve(scratch: str, parent: str) -> None:
    """The child's main loop."""
    import cloudpickle

    collect_garbage_rarely()
    # The pipes move aside, so that whatever a plugin prints or reads cannot disturb them.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    threading.Thread(target=_follow, args=(int(parent), scratch), daemon=True).start()
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):  # the parent has gone
        while True:
            request = pickle.load(requests)
            try:
                try:
                    function, task = pickle.loads(request)
                finally:
                    _send(b"started", answers)
                answer = False, function(task)
            except Exception as error:
                error.add_note(traceback.format_exc())
                answer = True, error
            cloudpickle.dump(answer, answers)
            answers.flush()
    _leave(scratch)


def _follow(parent: int, scratch: str) -> None:
    if sys.platform == "win32":  # an orphan keeps its parent's id there, and that is a launcher's
        import _winapi

        with suppress(OSError):
            _winapi.WaitForSingleObject(_winapi.OpenProcess(_winapi.SYNCHRONIZE, False, parent), _winapi.INFINITE)
    else:
        while os.getppid() == parent:
            time.sleep(0.2)
    _leave(scratch)


def _leave(scratch: str) -> None:
    shutil.rmtree(scratch, ignore_errors=True)
    _kill_with_children(os.getpid())
