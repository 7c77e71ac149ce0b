import { h } from "../ui/dom.js";
import { coloured } from "../ui/players.js";
import { dieIcon } from "./die.js";

/**
 * Dice for decoration, in the colours of one seat after another.
 * @param {number[]} dice the sides of each
 * @param {number} firstSeat
 */
export function parade(dice, firstSeat) {
  return dice.map((sides, place) => coloured(h("i", "", dieIcon(sides)), firstSeat + place));
}
