"""Keeping a download until the browser has fetched it."""

import time

from streamlit.runtime.media_file_manager import MediaFileManager

_SWEEP_SECONDS = 15


def space_out_sweeps(files: MediaFileManager) -> None:
    """Streamlit deletes a file made on a click at its second sweep, and sweeps after every run of anyone's page."""
    sweep, due = files.remove_orphaned_files, 0.0

    def sweep_if_due() -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _SWEEP_SECONDS
            sweep()

    files.remove_orphaned_files = sweep_if_due  # type: ignore[method-assign]
