"""Request bodies in gzip and zstd."""

import gzip
import zlib
from io import BytesIO

import zstandard

ENCODINGS = ("gzip", "zstd")


def decoded(body: bytes, encoding: str, most: int) -> bytes | None:
    """Stops just past `most` bytes, so a small body cannot fill the memory. None if the body is damaged."""
    try:
        if encoding == "gzip":
            return gzip.GzipFile(fileobj=BytesIO(body)).read(most + 1)
        return zstandard.ZstdDecompressor().stream_reader(body, read_across_frames=True).read(most + 1)
    except (OSError, EOFError, zlib.error, zstandard.ZstdError):
        return None


def encoded(body: bytes, encoding: str) -> bytes:
    return gzip.compress(body, 1, mtime=0) if encoding == "gzip" else zstandard.compress(body, 1)
