// The rooms that this device has been in.

import { allSeats, forgetRoom, OWNER } from "../device/seats.js";
import { leadTo } from "../device/storage.js";
import { button } from "../ui/controls.js";
import { byId, fill, h } from "../ui/dom.js";
import { confirmFirst } from "../ui/notices.js";
import { coloured, nameTag } from "../ui/players.js";
import { pageFor } from "./entering.js";

/** @param {import("../device/seats.js").Seat} seat */
function roomLine(seat) {
  const { code, player, name, host, ended, visited } = seat;
  const day = new Date(visited ?? 0).toLocaleDateString([], { day: "numeric", month: "short" });
  const link = h(
    "a",
    "",
    h("b", "code", code),
    h(
      "span",
      "",
      ...(player === OWNER || !host
        ? ["Your room"]
        : [nameTag(name ?? ""), " at ", h("bdi", "", host), "’s"]),
    ),
    h("span", "muted", ended ? `${day}, ended` : day),
  );
  const loss = player === OWNER ? "its ownership of the room" : "its seat in the room";
  const forget = () =>
    confirmFirst("Forget the room", [`This device gives up ${loss} ${code}.`], async () => {
      forgetRoom(code);
      showEarlierRooms();
    });
  const forgetting = button("×", forget, { class: "quiet", "aria-label": `Forget room ${code}` });
  return coloured(h("li", "", leadTo(link, pageFor(seat)), forgetting), player);
}

export function showEarlierRooms() {
  const seats = allSeats();
  byId("earlier").hidden = seats.length === 0;
  fill(byId("rooms"), ...seats.map(roomLine));
}
