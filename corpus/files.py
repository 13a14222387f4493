"""A user's file as bytes, wherever it lies: on disk, in memory or in an archive."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO

from translab.engine.errors import InputError

MAX_FILE_BYTES = 1_000_000_000
MAX_TEXT_CHARACTERS = 100_000


@dataclass(frozen=True)
class File:
    name: str
    origin: bytes | Callable[[], IO[bytes]]

    @classmethod
    def read(cls, path: Path) -> File:
        """A file on disk stays there, so that a large one can be read a line at a time."""
        try:
            with path.open("rb") as stream:
                content = None if stream.seekable() else stream.read(MAX_FILE_BYTES + 1)
                size = path.stat().st_size if content is None else len(content)
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        if size > MAX_FILE_BYTES:
            raise InputError(f"{path.name} is larger than the limit of {MAX_FILE_BYTES // 10**6:,} MB.")
        return cls(path.name, (lambda: path.open("rb")) if content is None else content)

    @property
    def ending(self) -> str:
        return PurePath(self.name).suffix.lower()

    def open(self) -> IO[bytes]:
        return io.BytesIO(self.origin) if isinstance(self.origin, bytes) else self.origin()

    def head(self, size: int = MAX_FILE_BYTES) -> bytes:
        with self.open() as stream:
            return stream.read(size)
