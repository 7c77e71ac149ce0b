"""Drawing commands. They hold whole numbers and text only, so a frame hashes the same anywhere.

Lengths are in pixels from the top left. A colour is `0xRRGGBB`. Later commands cover earlier ones.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from rollbook.canonical import canonical, check_text, sha256_hex
from rollbook.errors import InvalidTypeError, InvalidValueError, shown

__all__ = ["Circle", "Polygon", "Rect", "Shape", "Text", "frame_hash"]

MAX_TEXT_SIZE = 500
MAX_TEXT_CHARACTERS = 500


class Rect(NamedTuple):
    """A filled rectangle, from its top left corner."""

    x: int
    y: int
    width: int
    height: int
    colour: int
    corner: int = 0
    """The radius that the corners are rounded to."""


class Circle(NamedTuple):
    """A filled circle, round its centre."""

    x: int
    y: int
    radius: int
    colour: int


class Polygon(NamedTuple):
    """A filled polygon."""

    x: int
    y: int
    points: tuple[tuple[int, int], ...]
    """Three or more, measured from `x` and `y`."""
    colour: int


class Text(NamedTuple):
    """One line of text, `size` pixels high."""

    x: int
    y: int
    """The middle of the line."""
    text: str
    size: int
    colour: int
    align: Literal["left", "centre", "right"] = "centre"


Shape: TypeAlias = Rect | Circle | Polygon | Text
Frame: TypeAlias = tuple[Shape, ...]


def frame_hash(shapes: Iterable[Shape]) -> str:
    """The SHA-256 of the canonical JSON of `[[kind, field, ...], ...]`."""
    return sha256_hex(canonical([[type(shape).__name__, *shape] for shape in as_frame(shapes)]))


def as_frame(shapes: Iterable[Shape]) -> Frame:
    """`shapes` as a tuple, once each is known to be one that can be drawn."""
    if isinstance(shapes, Shape) or not isinstance(shapes, Iterable):
        raise InvalidTypeError(f"view returned {shown(shapes)}; return a list of drawing commands")
    frame = tuple(shapes)
    for shape in frame:
        for length in _lengths(shape):
            if type(length) is not int:
                raise InvalidTypeError(
                    f"{shown(shape, 120)} holds {shown(length)}; draw in whole numbers, as // gives"
                )
        if type(shape.colour) is not int or not 0 <= shape.colour <= 0xFFFFFF:
            raise InvalidValueError(f"{shown(shape.colour)} is not a colour; write it as 0xRRGGBB")
    return frame


def _lengths(shape: Shape) -> Iterable[object]:
    if type(shape) is Circle:
        return shape[:3]
    if type(shape) is Rect:
        return *shape[:4], shape.corner
    if type(shape) is Polygon:
        points = shape.points
        pairs = type(points) is tuple and all(type(p) is tuple and len(p) == 2 for p in points)
        if not pairs or len(points) < 3:
            raise InvalidValueError(
                f"the points are {shown(points)}; give a tuple of three or more (x, y) tuples"
            )
        return itertools.chain(shape[:2], *points)
    if type(shape) is Text:
        _check_text(shape)
        return shape.x, shape.y, shape.size
    raise InvalidTypeError(
        f"{shown(shape)} is not a drawing command; use Rect, Circle, Polygon or Text"
    )


def _check_text(shape: Text) -> None:
    if type(shape.text) is not str:
        raise InvalidTypeError(f"the text is {shown(shape.text)}; pass it through str()")
    if shape.align not in ("left", "centre", "right"):
        raise InvalidValueError(f'align is {shown(shape.align)}; use "left", "centre" or "right"')
    too_large = type(shape.size) is int and not 1 <= shape.size <= MAX_TEXT_SIZE
    if too_large or len(check_text(shape.text)) > MAX_TEXT_CHARACTERS:
        raise InvalidValueError(
            f"{shown(shape)} cannot be drawn; use a size from 1 to {MAX_TEXT_SIZE} and at most "
            f"{MAX_TEXT_CHARACTERS} characters"
        )
