"""One pickle for both kinds of stream."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from rollbook import streams
from rollbook.streams.arguments import check_cursor

if TYPE_CHECKING:
    from rollbook.streams.pure import Stream


def reduced(stream: Stream) -> tuple[Any, ...]:
    # A cursor that could not be restored is refused now, while the stream still exists.
    cursor = check_cursor(stream.cursor, stream.algorithm, 0)
    return streams.Stream, (stream.key, stream.algorithm, cursor)
