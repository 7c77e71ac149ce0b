"""The system's Chromium, kept off the network, with `dice.test` leading to the loopback address."""

HOST = "dice.test"
"""Unlike 127.0.0.1 it is no secure context, so pages have only what they would have on a LAN."""

FLAGS = (
    f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
    "--disable-lcd-text",
    "--no-first-run",
)
PHONE = {"width": 390, "height": 800}
SMALL_PHONE = {"width": 320, "height": 568}
LAPTOP = {"width": 1366, "height": 800}
TV = {"width": 1280, "height": 720}


def launch(playwright, path):
    return playwright.chromium.launch(executable_path=path, args=list(FLAGS))
