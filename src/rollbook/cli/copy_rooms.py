from __future__ import annotations

import json
from typing import Annotated

import typer

from rollbook.cli.parameters import AsJson


def command(
    source: Annotated[str, typer.Argument(help="A SQLite file, or a postgresql:// address.")],
    target: Annotated[str, typer.Argument(help="Where to copy to. Its own rooms are left alone.")],
    as_json: AsJson = False,
) -> None:
    """Copy every room, whole, from one database to another. Stop the source's server first."""
    from rollbook.room.store.copying import copy_rooms

    verdicts = {}
    for code, verdict in copy_rooms(source, target):
        verdicts[code] = verdict
        if not as_json:
            why = ": the target has other actions under this code, and keeps them"
            print(f"{code} {verdict}{why if verdict == 'differs' else ''}")
    print(json.dumps({"rooms": verdicts}) if as_json else f"Rooms: {len(verdicts):,}")
    raise typer.Exit(1 if "differs" in verdicts.values() else 0)
