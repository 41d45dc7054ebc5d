"""Users' files, as documents."""

from submax.files.read import read_documents

__all__ = ["read_documents"]
