// The rooms that this device has been in.

import { leadTo } from "../device/navigation.js";
import { allSeats, forgetRoom } from "../device/seats.js";
import { OWNER } from "../link/room.js";
import { button } from "../ui/controls.js";
import { confirmFirst } from "../ui/dialogs.js";
import { byId, fill, h } from "../ui/dom.js";
import { coloured, nameTag } from "../ui/players.js";
import { pageFor } from "./entering.js";

/** @param {Seat} seat */
function roomLine(seat) {
  const { code, player, name, owner, ended, visited } = seat;
  const day =
    visited && new Date(visited).toLocaleDateString([], { day: "numeric", month: "short" });
  const sitting = name && owner ? [nameTag(name), " at ", h("bdi", "", owner), "’s"] : [];
  const link = h(
    "a",
    "",
    h("b", "code", code),
    h("span", "", ...(player === OWNER ? ["Your room"] : sitting)),
    h("span", "muted", [day, ended && "ended"].filter(Boolean).join(", ")),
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
