// Buttons that roll many dice for the charts.

import { randomText } from "../device/random.js";
import { attempt } from "../ui/attempt.js";
import { button } from "../ui/controls.js";
import { number } from "../ui/words.js";

const COUNTS = [100, 1_000, 10_000];

/**
 * @param {Session} session
 * @param {() => number} sides
 * @param {() => void} onRoll
 */
export function batchButtons(session, sides, onRoll) {
  return COUNTS.map((count) => {
    // Kept until an answer comes, so that pressing again after a timeout rolls nothing twice.
    let id = randomText();
    async function roll() {
      const body = { id: `${id}-${sides()}`, sides: sides(), count };
      onRoll();
      await session.call("POST", "/batches", { body });
      id = randomText();
    }
    return button(number(count), attempt(roll), { "aria-label": `Roll ${number(count)} dice` });
  });
}
