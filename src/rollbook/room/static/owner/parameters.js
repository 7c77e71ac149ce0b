// The adjustable numbers of Bag and Mercy, for the room's own mode and for the lab.

import { field, select } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** @type {Record<string, {label: string, shares?: string[], most?: number}>} */
const KINDS = {
  copies: { label: "Copies of each face", most: 1_000 },
  streak: { label: "Lows in a row", most: 100 },
  low: { label: "Low is the bottom", shares: ["1/6", "1/4", "1/3", "1/2"] },
  floor: { label: "Lifted to", shares: ["1/2", "2/3", "3/4", "9/10", "1"] },
};

/** @param {ModeParameters} start */
export function parameterFields(start) {
  const controls = Object.entries(KINDS)
    .filter(([name]) => name in start)
    .map(([name, { label, shares, most }]) => {
      const value = `${start[name]}`;
      const control = shares
        ? select(
            [...new Set([...shares, value])].map((share) => [share, share]),
            value,
          )
        : h("input", { type: "number", min: 1, max: most, value, required: true });
      return { name, control, element: field(label, control) };
    });
  return {
    element: h("fieldset", "parameters", ...controls.map((each) => each.element)),
    /** @returns {ModeParameters} */
    read: () =>
      Object.fromEntries(
        controls.map(({ name, control }) => [
          name,
          control.type === "number" ? Number(control.value) : control.value,
        ]),
      ),
  };
}
