import { OWNER } from "../link/room.js";
import { dialog } from "./dialogs.js";
import { h } from "./dom.js";
import { nameTag } from "./players.js";

/**
 * Make a pass for a seat, and show how to use it.
 * @param {Session} session
 * @param {number} player
 * @param {boolean} keep whether the seat's present devices keep it
 */
export async function showPass(session, player, keep) {
  const made = await session.call("POST", `/players/${player}/pass`, { body: { keep } });
  dialog(
    keep ? "Add a device" : "Move a seat",
    h("p", "", `On the new device, go to room ${session.code}, choose “I have a pass” and type:`),
    h("p", "pass", made.pass),
    h(
      "p",
      "muted",
      "Whoever types it becomes ",
      nameTag(session.nameOf(player)),
      player === OWNER ? ", with all the owner’s powers. " : ". ",
      "It works once, for ten minutes. ",
      keep ? "This device keeps the seat too." : "The devices that hold the seat now will lose it.",
    ),
  );
}
