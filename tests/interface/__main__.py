"""`python -m tests.interface` pins what is new. Nothing that was released is ever taken out."""

from tests.interface.listing import PINNED, interface, newly_required, pinned

if broken := newly_required(pinned(), interface()):
    raise SystemExit(f"These would break existing callers; give each a default: {broken}")
PINNED.write_text("\n".join(sorted(pinned() | interface())) + "\n", "utf-8", newline="\n")
