import { h } from "../ui/dom.js";

/**
 * @param {Room} room
 * @param {Seat} seat
 */
export function sealCard({ sealed }, { commitment, salt }) {
  if (!sealed) {
    const words =
      "The owner chose this room’s seed, so anyone who knows it can foresee every roll.";
    return h("section", "card", h("h2", "", "Not sealed"), h("p", "", words));
  }
  return h(
    "section",
    "card",
    h("h2", "", "Sealed"),
    h(
      "p",
      "",
      "The secret behind the public dice was fixed when the room opened. It is published at the " +
        "end, and this device then checks it against this SHA-256.",
    ),
    h("p", "hash", commitment),
    salt && h("p", "muted", "Your salt, which is mixed into your own dice:"),
    salt && h("p", "hash", salt),
  );
}
