"""The HTTP interface, as a table that both the router and the OpenAPI document are made from."""

from rollbook.room.api import actions, luck, reading, seats, server

OPERATIONS = (
    *server.OPERATIONS,
    *seats.OPERATIONS,
    *actions.OPERATIONS,
    *reading.OPERATIONS,
    *luck.OPERATIONS,
)
