import hashlib
import json

from playwright.sync_api import expect

from tests.browser.devices import live, press, reached, rolls
from tests.room.servers import ok


def lies(log):
    """Logs that a dishonest server might publish, with what the phone must say of each."""
    header, _, join, own, other, end, last = log
    assert (join["action"]["kind"], own["seat"], other["seat"]) == ("join", 1, 0)

    def changed(line, part, **fields):
        return [{**each, part: {**each[part], **fields}} if each is line else each for each in log]

    dice = other["outcome"]["dice"]
    yield [*log[:-1], {**last, "seed": "another"}], "not the one promised"
    promise = {**header, "commitment": hashlib.sha256(b"another").hexdigest()}
    yield [promise, *log[1:-1], {**last, "seed": "another"}], "not the one promised"
    yield changed(join, "action", salt="shopped"), "Your salt is not in the log"
    yield changed(own, "outcome", total=21), "changes or lacks 1: entry 3"
    yield changed(other, "outcome", dice=dice[::-1]), "changes or lacks 1: entry 4"
    yield changed(other, "outcome", dice="none"), "changes or lacks 1: entry 4"
    yield changed(other, "outcome", dice=[None]), "changes or lacks 1: entry 4"
    yield [*log[:-1], {**last, "seed": {"toString": 7}}], "not the one promised"
    yield [*log[:4], {**end, "n": 4}, last], "changes or lacks 1: entry 4"
    yield [*changed(own, "outcome", total=21)[:4], *log[3:]], "out of order"
    yield log[:-1], "cut off"


def test_the_phone_passes_an_honest_log_and_catches_a_server_that_lies(devices, proxy, owner):
    phone = devices.join(owner.code, "Ada")
    press(phone, "Roll 1d20")
    expect(rolls(phone)).to_have_count(1)
    reached(phone, owner.roll("1d6+1d8", label="Zoë’s 🎲"))
    ok(owner.post("/end"))
    expect(phone.locator(".seal")).to_have_text("The published log matches what this device saw.")
    expect(phone.locator(".checks li")).to_have_text(
        [
            "The secret is the one promised when you joined.",
            "Your salt is in the log.",
            "The log has the 2 public rolls that this device remembers, unchanged.",
        ]
    )
    expect(phone.locator("#ending")).to_contain_text("Not checked here: that the dice follow")

    log = [json.loads(line) for line in owner.public.get("/log").text.splitlines()]
    for forged, complaint in lies(log):
        proxy.forged["/log"] = "\n".join(map(json.dumps, forged)).encode()
        phone.reload()
        expect(phone.locator(".seal")).to_contain_text("does not match")
        expect(phone.locator(".checks .failed", has_text=complaint)).to_be_visible()


def test_a_room_with_a_chosen_seed_says_so_on_every_screen_and_repeats_its_dice(devices, server):
    owner = server.open(seed="42", mode="mercy")
    home = devices.visit(devices.blank(), f"?room={owner.code}")
    expect(home.locator("#room-badges")).to_contain_text("Mercy diceNot sealed")
    phone, other = devices.join(owner.code, "Ada", home), devices.dashboard(owner)
    expect(other.locator("#badges")).to_contain_text("Mercy diceNot sealed")
    for page in (phone, devices.enter(other, "tv", owner.code)):
        expect(page.locator("#badges")).to_contain_text("Mercy diceNot sealed")

    press(live(phone), "Roll 1d100")
    again = server.open(seed="42", mode="mercy").join("Ada").roll("1d100")
    expect(phone.locator("#stage .total")).to_have_text(str(again["total"]))
    ok(owner.post("/end"))
    expect(phone.locator(".seal")).to_contain_text("log matches")
    expect(phone.locator("#ending")).to_contain_text("The room was not sealed")


def test_the_pages_sha256_agrees_with_pythons_around_every_block_boundary(devices):
    texts = ["x" * length for length in range(200)] + ["Zoë ليلى 🎲" * 5_000]
    digests = devices.visit(devices.blank()).evaluate(
        "async (texts) => texts.map((await import('./static/device/sha256.js')).sha256)", texts
    )
    assert digests == [hashlib.sha256(text.encode()).hexdigest() for text in texts]
