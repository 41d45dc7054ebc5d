"""Pieces as the tree that their parents make."""

from submax.core.units.pieces import Pieces, Role


def ancestors(pieces: Pieces, piece: int) -> list[int]:
    """A piece's parent, the parent of that, and so on."""
    parents, found = pieces["parent"], []
    while (piece := parents.item(piece)) >= 0:
        found.append(piece)
    return found


def subtree_end(pieces: Pieces, piece: int, limit: int) -> int:
    """Where the pieces under `piece` end, at `limit` at the latest. A page's mark may stand among them."""
    following = pieces[piece + 1 : limit]
    outside = (following["parent"] < piece) & (following["role"] != Role.SYNTAX.value)
    return piece + 1 + (int(outside.argmax()) if outside.any() else len(following))
