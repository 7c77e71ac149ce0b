"""Sockets: one order for everyone, no gap and no repeat, and nobody held up."""

import contextlib
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.room.servers import Seat, ServerProcess, ok, wait_until


def roll_many(seat, count, expression="d6"):
    """Over a socket, all at once."""
    with seat.listen(after=10**9) as live:
        for number in range(count):
            live.send(id=f"{count}/{number}", expression=expression, visibility="public")
        return [live.until("answer")["entry"] for _ in range(count)]


def test_200_simultaneous_rolls_are_all_accepted_in_one_order(tmp_path):
    with ServerProcess(tmp_path / "rooms.sqlite") as server, contextlib.ExitStack() as open_sockets:
        owner = server.open()
        seats = [owner, *(owner.join(f"Player {number}") for number in range(7))]
        screens = [open_sockets.enter_context(seat.listen()) for seat in [*seats, owner.public]]
        with ThreadPoolExecutor(200) as pool:
            answers = list(pool.map(lambda seat: seat.roll(), seats * 25))
        feed = owner.feed()
        assert sorted(answers, key=lambda entry: entry["seq"]) == feed[8:]
        for screen in screens:
            screen.until(seq=208)
            assert screen.entries == feed


def test_simultaneous_retries_give_one_roll(owner):
    with ThreadPoolExecutor(20) as pool:
        answers = list(pool.map(lambda _: owner.roll(id="tap"), range(20)))
    assert answers == [owner.feed()[1]] * 20
    assert len(owner.feed()) == 2


@pytest.mark.parametrize("after", [0, 500, 601])
def test_resuming_while_others_roll_has_no_gap_and_no_repeat(owner, after):
    roll_many(owner, 600)
    with ThreadPoolExecutor(1) as pool, owner.public.listen(after=after) as live:
        pool.submit(roll_many, owner, 100).result()
        live.until(seq=701)
    assert live.entries == owner.feed()[after:]


def test_hidden_rolls_resume_too(owner):
    missed = [owner.roll(visibility="hidden") for _ in range(3)]
    with owner.listen(hidden_after=1) as live:
        live.until("seated")
        newest = owner.roll(visibility="hidden")
        live.until("hidden")
    assert live.hidden == [*missed[1:], newest]


def test_a_broadcast_and_a_join_do_not_grow_with_the_history(owner):
    def sizes():
        seq = ok(owner.get())["seq"]
        with owner.public.listen(after=seq) as live:
            owner.roll("d1")
            live.until(seq=seq + 1)
        return len("".join(live.texts)), len(owner.get().content)

    roll_many(owner, 100)
    early = sizes()
    roll_many(owner, 800)
    assert sizes() == early


def test_a_socket_says_why_and_stays_open_for_the_next_roll(owner):
    with owner.public.listen() as live:
        live.send(id=1, expression="d6", visibility="public")
        assert live.until("error")["error"]["code"] == "no_token"
        live.send(token=owner.token)
        for junk in ("[1]", "{", b"\xff", '{"kind": []}', '{"id": 2, "expression": "d6"}'):
            live.socket.send(junk)
            assert live.until("error")["error"]["code"] == "bad_request"
        live.send(id=3, expression="2d", visibility="public")
        assert live.until("error")["id"] == 3
        live.send(id=4, expression="d6", visibility="public")
        assert live.until("answer")["entry"] == owner.roll("d6", id=4)


@pytest.mark.parametrize(
    ("code", "message", "status"),
    [("AAAAAA", None, 4404), (None, '{"token": "guess"}', 4401), (None, " " * 20_000, 4413)],
    ids=["room", "token", "size"],
)
def test_a_socket_that_cannot_go_on_is_closed_with_the_status(owner, code, message, status):
    with Seat(owner.server, code or owner.code).listen() as live:
        if message:
            live.socket.send(message)
        live.until("error")
        with pytest.raises(ConnectionClosed) as closed:
            live.until("ready")
    assert closed.value.rcvd.code == status


def test_heartbeats_come_by_themselves_and_on_request(serve):
    with serve(heartbeat_seconds=0.05).open().listen() as live:
        assert [live.until("heartbeat") for _ in range(3)] == [{"kind": "heartbeat"}] * 3
    with serve(heartbeat_seconds=3_600, stalled_seconds=7_200).open().listen() as live:
        live.send(kind="ping")
        assert live.until("heartbeat")


def test_pages_of_other_sites_are_kept_out(serve):
    owner = serve(options={"public_url": "https://dice.example/table"}).open()
    for origin in (owner.server.url, "https://dice.example"):
        with owner.listen(origin=origin) as live:
            live.until("ready")
    for origin in ("https://evil.example", "null", "http://127.0.0.1:1"):
        with pytest.raises(InvalidStatus, match="403"):
            owner.listen(origin=origin)
        assert owner.request("POST", "/end", headers={"Origin": origin}).status_code == 403


def stalled_socket(seat):
    stalled = socket.socket()
    stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4_096)
    stalled.connect(("127.0.0.1", seat.server.port))
    return seat.public.listen(sock=stalled, max_queue=1, ping_interval=None)


def test_a_slow_listener_holds_up_nobody_and_later_gets_everything(serve):
    owner = serve(stalled_seconds=600).open()
    with stalled_socket(owner) as slow, owner.public.listen() as quick:
        roll_many(owner, 130, "1000d6")  # 7 MB, which is more than the kernel will hold
        quick.until(seq=131)
        room = owner.server.app.state.lobby.rooms[owner.code]
        assert min(listener._seq for listener in set(room.listeners)) < 131
        kept = filter(None, map(room.recent_frames, range(131)))
        assert sum(map(len, max(kept, key=len))) <= 1_000_000
        slow.until(seq=131)
    assert slow.entries == quick.entries


def test_a_dead_listener_is_dropped(serve):
    owner = serve(heartbeat_seconds=0.1, stalled_seconds=1).open()
    with stalled_socket(owner):
        for _ in range(130):
            owner.roll("1000d6")
        wait_until(lambda: not owner.server.app.state.lobby.sockets)
