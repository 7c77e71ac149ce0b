import { h } from "./dom.js";

/**
 * @param {string} caption
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function table(caption, headings, rows) {
  const head = h("tr", "", ...headings.map((text) => h("th", { scope: "col" }, text)));
  const body = rows.map((cells) => h("tr", "", ...cells.map((cell) => h("td", "", cell))));
  return h("table", "", h("caption", "", caption), h("thead", "", head), h("tbody", "", ...body));
}
