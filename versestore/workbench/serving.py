"""The call that serves the workbench."""

import logging
import secrets
import socket
import tempfile
import threading
import time
import webbrowser
from contextlib import closing
from pathlib import Path

from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import PathLike, is_database
from versestore.workbench.folder import Folder
from versestore.workbench.guard import HOST, Guard

SECONDS_TO_END = 1

log = logging.getLogger(__name__)


def open_workbench(path: PathLike = "poems", *, port: int = 0, browser: bool = True) -> None:
    """Serve the workbench on this computer until Ctrl-C. Its address, with its token, is printed first.

    `path` is a store, a folder, or the name for a new one of either. With no `port`, any free one is taken.
    """
    folder, token = Folder.at(path), secrets.token_urlsafe(24)
    if folder.store.exists() and not _may_be_store(folder.store):
        raise VersestoreError(f"{folder.store} is not a store. To work on texts, open the folder that holds them.")
    try:
        listener = socket.create_server((HOST, port))
    except OSError:
        raise VersestoreError(f"Port {port} is in use or not allowed. Give another, or none.") from None
    with listener, tempfile.TemporaryDirectory(prefix="versestore-", ignore_cleanup_errors=True) as scratch:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = f"http://{HOST}:{listener.getsockname()[1]}/?token={token}"
        print(address, flush=True)
        log.info("The workbench for %s is at that address. Leave this window open; Ctrl-C ends it.", folder.store)
        if browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        _serve(folder, Path(scratch), listener, token)


def _may_be_store(path: Path) -> bool:
    try:
        return is_database(path)
    except PermissionError:  # on Windows, while another program writes to it
        return True


def _serve(folder: Folder, scratch: Path, listener: socket.socket, token: str) -> None:
    # These load while the browser starts.
    import uvicorn
    from starlette.applications import Starlette

    from versestore.workbench.jobs import Jobs

    with closing(Jobs(folder, scratch)) as jobs:
        from versestore.workbench.request import ROUTES
        from versestore.workbench.views import activity, audits, poems, reports, searching, sources  # noqa: F401

        app = Starlette(routes=ROUTES)
        app.state.jobs = jobs
        guarded = Guard(app, token, listener.getsockname()[1])
        # An access log would hold the token.
        server = uvicorn.Server(uvicorn.Config(guarded, lifespan="off", ws="none", log_config=None, access_log=False))
        # In a thread of its own, it leaves Ctrl-C to the caller, and does not meet a notebook's event loop.
        serving = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        serving.start()
        try:
            while serving.is_alive():
                time.sleep(1)  # which Windows can interrupt, unlike a join
        finally:
            server.should_exit = True
    serving.join(SECONDS_TO_END)
