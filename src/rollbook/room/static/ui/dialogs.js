import { attempt } from "./attempt.js";
import { button } from "./controls.js";
import { h } from "./dom.js";

/**
 * Open a modal dialog, which leaves the page when it is closed.
 * @param {string} title
 * @param {Child[]} content
 */
export function dialog(title, ...content) {
  const close = button("×", () => element.close(), { class: "quiet", "aria-label": "Close" });
  /** @type {HTMLDialogElement} */
  const element = h(
    "dialog",
    { "aria-label": title, onclose: () => element.remove() },
    h("div", "dialog-title", h("h2", "", title), close),
    ...content,
    h("p", { class: "problem", role: "alert" }),
  );
  document.body.append(element);
  element.showModal();
  return element;
}

/**
 * Ask before doing what cannot be undone.
 * @param {string} verb
 * @param {Child[]} consequence
 * @param {() => Promise<unknown>} work
 */
export function confirmFirst(verb, consequence, work) {
  const agree = attempt(() => work().then(() => box.close()));
  const box = dialog(
    `${verb}?`,
    h("p", "", ...consequence),
    h(
      "div",
      "actions",
      button("Cancel", () => box.close(), { autofocus: true }),
      button(verb, agree, { class: "danger" }),
    ),
  );
}
