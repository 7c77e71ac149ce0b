"""Retake the README's pictures from a real, seeded room: `python -m tools.screenshots`."""

import io
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from rollbook.room import create_app
from tests.browser.chromium import launch
from tests.browser.devices import Devices, press
from tests.room.servers import PATIENCE, ServerThread
from tools.programs import PROGRAMS

FOLDER = Path(__file__).resolve().parent.parent / "docs" / "images"
SHOWN_ADDRESS = "http://192.168.1.20:8000/"
"""Only for the QR code, so that it reads as it would at a table."""


def play(server):
    """An evening under Mercy, with enough d20s for it to show. Returns the owner and a player."""
    owner = server.open("Mara", seed="readme", mode="mercy")
    zoe, idris, kenji = map(owner.join, ("Zoë", "Idris", "Kenji"))
    for player in (zoe, idris, kenji, owner):
        for _ in range(4):
            player.roll("80d20")
    for player in (zoe, idris, kenji):
        player.roll("1d20+2", label="Initiative")
    kenji.roll("4d6kh3", label="Strength")
    owner.roll("1d20+4", "hidden", label="Goblins sneak")
    idris.roll("1d12+1d4+3", label="Greataxe")
    kenji.roll("5d6!", label="Fireball")
    return owner, zoe


def save(page, name):
    page.mouse.move(0, 0)
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    # A palette of the commonest colours halves the file, and leaves every flat area as it is.
    commonest = sorted(picture.getcolors(2**24), reverse=True)[:256]
    palette = Image.new("P", (1, 1))
    palette.putpalette([channel for _, colour in commonest for channel in colour])
    picture.quantize(palette=palette, dither=Image.Dither.NONE).save(FOLDER / name, optimize=True)
    print(FOLDER / name)


def take(devices, owner, player):
    phone, tv = devices.phone(player), devices.tv(owner.code)
    phone.get_by_label("Label").fill("Longbow")
    for name in ("Adv (advantage)", *["Raise the modifier"] * 5, "Roll 2d20kh1+5"):
        press(phone, name)
    for page, name in ((phone, "phone.png"), (tv, "tv.png")):
        expect(page.locator("#stage")).to_contain_text("Longbow")
        expect(page.locator("#stage .rarity")).to_contain_text("With Pure dice")
        save(page, name)
    dashboard = devices.dashboard(owner, {"width": 1366, "height": 960})
    expect(dashboard.locator("#charts")).to_be_visible()
    save(dashboard, "dashboard.png")


def main():
    chromium = PROGRAMS["chromium"].find() or sys.exit("Install Chromium to take screenshots.")
    expect.set_options(timeout=PATIENCE * 1000)
    FOLDER.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        ServerThread(lambda: create_app(Path(folder, "rooms"), public_url=SHOWN_ADDRESS)) as server,
        sync_playwright() as playwright,
        Devices(launch(playwright, chromium), server.port) as devices,
    ):
        take(devices, *play(server))


if __name__ == "__main__":
    main()
