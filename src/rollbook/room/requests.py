"""What callers send. These types check each request and describe it in the OpenAPI document."""

from __future__ import annotations

import codecs
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from rollbook.games.dice_room.rolling import MAX_BATCH, MAX_BATCH_SIDES, MAX_REPEAT
from rollbook.room.limits import MAX_LABEL, MAX_NAME, MAX_PAGE_ENTRIES
from rollbook.room.refusal import bad_request

T = TypeVar("T")

Count = Annotated[int, Meta(ge=0, le=2**53)]
PageSize = Annotated[int, Meta(ge=1, description=f"At most {MAX_PAGE_ENTRIES:,} are sent.")]
Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
Salt = Annotated[
    str, Meta(max_length=128, description="Random text that becomes part of this seat's streams.")
]
RequestId = Annotated[str, Meta(min_length=1, max_length=128)] | int
Seed = Annotated[str, Meta(max_length=1_000)] | int
Expression = Annotated[str, Meta(description="Dice notation.", examples=["4d6kh3", "1d20+5"])]
ModeName = Annotated[str, Meta(description="pure, bag, mercy or cinematic", examples=["mercy"])]


class Body(Struct, forbid_unknown_fields=True, kw_only=True):
    """A misspelt field is refused, since ignoring it would do something that was not asked."""


class Join(Body, kw_only=True):
    name: Name
    salt: Salt | None = None


class Open(Join, kw_only=True):
    mode: ModeName | None = None
    seed: Annotated[Seed | None, Meta(description="Without one, the room is sealed.")] = None
    key: Annotated[str | None, Meta(description="Where the server asks for one.")] = None


class Roll(Body, kw_only=True):
    id: Annotated[RequestId, Meta(description="Sending it again gives the same answer.")]
    expression: Expression
    visibility: Literal["public", "hidden", "blind"]
    label: Annotated[str, Meta(max_length=MAX_LABEL)] | None = None
    repeat: Annotated[int, Meta(ge=1, le=MAX_REPEAT)] = 1


class Batch(Body, kw_only=True):
    sides: Annotated[int, Meta(ge=2, le=MAX_BATCH_SIDES)]
    count: Annotated[int, Meta(ge=1, le=MAX_BATCH)]
    id: RequestId | None = None


class ModeChoice(Body, kw_only=True):
    mode: ModeName
    parameters: dict[str, Any] = {}
    cast: Annotated[
        dict[str, str] | None, Meta(description="For cinematic: a personality for each seat.")
    ] = None


class SetMode(ModeChoice, kw_only=True):
    id: RequestId | None = None


class Reveal(Body, kw_only=True):
    seq: Annotated[int, Meta(ge=1, le=2**53, description="Its seq among the owner's hidden rolls.")]


class Settings(Body, kw_only=True):
    locked: bool | None = None
    players_roll_hidden: bool | None = None
    charts_on_tv: bool | None = None


class NewPass(Body, kw_only=True):
    keep: Annotated[bool, Meta(description="Whether the seat's present devices keep it.")] = False


class Claim(Body, kw_only=True):
    code: Annotated[str, Meta(max_length=100)] = msgspec.field(name="pass")


class Lab(Body, kw_only=True):
    modes: Annotated[list[ModeChoice], Meta(min_length=1, max_length=8)]
    sides: Annotated[int, Meta(ge=2, le=100)] = 6
    rolls: Annotated[int, Meta(ge=1, le=MAX_BATCH)] = 600
    seed: Seed = "lab"


class Hello(Body, kw_only=True):
    token: str
    hidden_after: Count = 0


class LiveQuery(Struct, kw_only=True):
    after: Count = 0


class FeedQuery(LiveQuery, kw_only=True):
    limit: PageSize = MAX_PAGE_ENTRIES
    hidden_after: Count = 0


class HiddenQuery(Struct, kw_only=True):
    hidden: Annotated[bool, Meta(description="Owner only: take in the hidden rolls.")] = False


class LogQuery(Struct, kw_only=True):
    whole: Annotated[bool, Meta(description="Owner only: add the private log.")] = False


class OddsQuery(Struct, kw_only=True):
    expression: Expression
    total: Annotated[int, Meta(ge=-(2**53), le=2**53)] | None = None


class InviteQuery(Struct, kw_only=True):
    base: Annotated[
        str, Meta(max_length=300, description="The address of the pages, as the caller sees it.")
    ] = ""


def parse_json(content: bytes | str) -> Any:
    if isinstance(content, bytes):
        content = content.removeprefix(codecs.BOM_UTF8)
    try:
        return msgspec.json.decode(content if content.strip() else "{}")
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise bad_request(f"the body must be JSON in UTF-8: {error}") from None


def checked(value: Any, kind: type[T], *, from_text: bool = False) -> T:
    try:
        return msgspec.convert(value, kind, strict=not from_text)
    except msgspec.ValidationError as error:
        raise bad_request(str(error).replace("`$.", "`")) from None
