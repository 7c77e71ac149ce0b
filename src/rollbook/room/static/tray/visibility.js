// Choosing who sees this seat's rolls.

import { asVisibility } from "../device/shapes.js";
import { recall, remember } from "../device/storage.js";
import { OWNER } from "../link/room.js";
import { select } from "../ui/controls.js";

const WHO_SEES = {
  public: "",
  hidden: "Only you and the owner will know of your rolls.",
  blind: "Only the owner will see your results.",
};

/**
 * @param {Visibility} visibility
 * @param {number} player
 */
export function whoSees(visibility, player) {
  const alone = player === OWNER && visibility === "hidden";
  return alone ? "Nobody else will know of your rolls." : WHO_SEES[visibility];
}

/**
 * @param {Session} session
 * @param {number} player
 * @param {() => void} onChange
 */
export function visibilityChooser(session, player, onChange) {
  const key = `room:${session.code}:visibility`;
  /** @type {[Visibility, string][]} */
  const options = [
    ["public", "Public"],
    ["hidden", "Hidden"],
    ["blind", "Blind"],
  ];
  const stored = asVisibility(recall(key)) ?? "public";
  // The owner is not offered Blind, but may have chosen it from another seat.
  const chosen = player === OWNER && stored === "blind" ? "hidden" : stored;
  const element = select(options.slice(0, player === OWNER ? 2 : 3), chosen, {
    "aria-label": "Who sees the roll",
    onchange: () => {
      remember(key, element.value);
      onChange();
    },
  });
  // A choice that is no longer allowed stays chosen: a hidden roll must never turn public by itself.
  session.on("room", ({ settings }) => {
    const allowed = player === OWNER || settings.players_roll_hidden;
    element.options[1]?.toggleAttribute("disabled", !allowed);
  });
  return element;
}
