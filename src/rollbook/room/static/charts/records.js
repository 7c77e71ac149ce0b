// The longest drought, the longest cold streak and the average, each against Pure's usual range.

import { fill, h } from "../ui/dom.js";
import { number } from "../ui/words.js";
import { standing } from "./bars.js";

/**
 * @param {string} title
 * @param {Measure | null} measure
 * @param {string} unit
 * @param {number} decimals
 */
function record(title, measure, unit, decimals) {
  if (!measure || measure.observed === null) return undefined;
  const { observed, expected } = measure;
  const [low, high] = [measure.low ?? expected, measure.high ?? expected];
  const [least, most] = [Math.min(low, observed), Math.max(high, observed)];
  const margin = (most - least) / 4 || 1;
  /** @param {number} value */
  const place = (value) => (100 * (value - least + margin)) / (most - least + 2 * margin);
  const [range, tick, dot] = [h("i", "range"), h("i", "expected"), h("i", "dot")];
  range.style.left = `${place(low)}%`;
  range.style.width = `${place(high) - place(low)}%`;
  tick.style.left = `${place(expected)}%`;
  dot.style.left = `${place(observed)}%`;
  return h(
    "div",
    { class: "record", "data-standing": standing(measure) },
    h("p", "title", title),
    h("p", "figure", h("b", "", number(observed, decimals)), ` ${unit}`),
    h("div", "gauge", range, tick, dot),
    h("p", "note", `Pure: usually ${number(low, decimals)} to ${number(high, decimals)}`),
  );
}

/**
 * @param {HTMLElement} element
 * @param {AuditRow} row
 */
export function showRecords(element, { longest_drought, longest_cold_streak, mean }) {
  fill(
    element,
    record("Longest drought", longest_drought, longest_drought?.label ?? "", 0),
    record("Longest cold streak", longest_cold_streak, longest_cold_streak?.label ?? "", 0),
    record("Average roll", mean, "", 2),
  );
}
