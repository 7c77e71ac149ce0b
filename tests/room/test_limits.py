import pytest

from tests.room.servers import Seat, ok, refused, wait_until


def test_rolling_too_fast_is_throttled_for_that_seat_alone(serve):
    owner = serve(rate_limit=0.01).open()
    player = owner.join("Bo")
    owner.roll()
    response = owner.try_roll()
    assert refused(response) == (429, "throttled")
    assert 1 <= int(response.headers["retry-after"]) <= 100
    player.roll()


def test_a_roll_of_many_dice_counts_as_many_rolls(serve):
    owner = serve(rate_limit=1).open()
    owner.roll("1000d6", repeat=9)
    assert refused(owner.try_roll()) == (429, "throttled")


def test_guessing_codes_is_throttled_but_the_seated_play_on(serve):
    server = serve(rate_limit=50)
    owner = server.open()
    statuses = [Seat(server, "AAAAAA").get().status_code for _ in range(40)]
    assert statuses[:20] == [404] * 20
    assert statuses[20:].count(429) >= 15
    # Or the right guess would stand out. Twice, in case a guess was earned back in between.
    pairs = [(Seat(server, "AAAAAA").get(), owner.public.get()) for _ in range(2)]
    assert 429 in [right.status_code for _, right in pairs]
    owner.roll()


def test_a_key_restricts_who_opens_rooms_but_not_who_joins(serve):
    server = serve(options={"key": "sésame"})
    for fields in ({}, {"key": "sesame"}):
        response = server.http.post(f"{server.url}/api/rooms", json={"name": "A", **fields})
        assert refused(response) == (403, "wrong_key")
    assert server.open(key="sésame").join("Bo").player == 1


@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_body_is_refused(owner, chunked):
    body = b" " * 20_000
    response = owner.request("POST", "/rolls", content=iter([body]) if chunked else body)
    assert refused(response) == (413, "too_large")


def test_rooms_players_and_sockets_have_limits(serve):
    server = serve(rooms=1, players_a_room=2, sockets_a_room=1)
    owner = server.open()
    assert refused(server.http.post(f"{server.url}/api/rooms", json={"name": "B"})) == (
        409,
        "server_full",
    )
    owner.join("Bo")
    assert refused(owner.post("/players", name="Cy")) == (409, "room_full")
    ok(owner.request("DELETE", "/players/1"))
    assert owner.join("Cy").player == 2
    with owner.listen() as first:
        first.until("ready")
        with owner.public.listen() as second:
            assert second.until("error")["error"]["code"] == "too_many_connections"


def test_idle_rooms_leave_memory_and_come_back(serve):
    server = serve(idle_seconds=0.5)
    watched, idle = server.open(), server.open()
    with watched.listen() as live:
        live.until("ready")
        idle.roll()
        wait_until(lambda: list(server.app.state.lobby.rooms) == [watched.code])
    assert idle.roll()["seq"] == 3
