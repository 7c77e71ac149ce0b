"""The faces taken from a large bag, as a tree that is never changed in place.

A node covers a range of faces. It is `(count, faces)`, with the faces taken in ascending order, or
`(count, lower_half, upper_half)`. So memory follows the rolls made, a roll takes logarithmic time,
and rewinding is keeping the old root.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

Node: TypeAlias = Sequence[Any]

EMPTY: Node = (0, ())
FACES_A_LEAF = 32


def nth_left(node: Node, index: int, sides: int, copies: int) -> int:
    """Item `index` of the ascending list of faces still in the bag."""
    first, last = 1, sides
    while len(node) == 3:
        middle = (first + last) // 2
        left_in_lower = (middle - first + 1) * copies - node[1][0]
        if index < left_in_lower:
            node, last = node[1], middle
        else:
            node, first, index = node[2], middle + 1, index - left_in_lower
    for taken in node[1]:
        if taken > first + index // copies:
            break
        index += 1
    return first + index // copies


def times_taken(node: Node, face: int, sides: int) -> int:
    first, last = 1, sides
    while len(node) == 3:
        middle = (first + last) // 2
        node, first, last = (
            (node[1], first, middle) if face <= middle else (node[2], middle + 1, last)
        )
    return int(node[1].count(face))


def take(node: Node, face: int, first: int, last: int) -> Node:
    """`node`, which covers the faces from `first` to `last`, with one more `face` taken."""
    middle = (first + last) // 2
    if len(node) == 3:
        if face <= middle:
            return (node[0] + 1, take(node[1], face, first, middle), node[2])
        return (node[0] + 1, node[1], take(node[2], face, middle + 1, last))
    faces = tuple(sorted((*node[1], face)))
    if len(faces) <= FACES_A_LEAF or first == last:
        return (len(faces), faces)
    lower = tuple(each for each in faces if each <= middle)
    upper = faces[len(lower) :]
    return (len(faces), (len(lower), lower), (len(upper), upper))
