// Telling people things: aloud, in passing, or in a dialog.

import { Refusal } from "../link/api.js";
import { button } from "./controls.js";
import { byId, fill, h } from "./dom.js";

const ANNOUNCEMENTS_KEPT = 5;

/**
 * Have screen readers say this.
 * @param {string} text
 */
export function announce(text) {
  const log = byId("announcements");
  log.append(h("p", "", text));
  if (log.childElementCount > ANNOUNCEMENTS_KEPT) log.firstElementChild?.remove();
}

/**
 * Show what went wrong, until it is dismissed or the next thing is tried.
 * @param {string} [message] None clears it.
 */
export function warn(message) {
  const dismiss = button("×", () => warn(), { class: "quiet", "aria-label": "Dismiss" });
  fill(byId("warning"), message && h("div", "warning", h("p", "", message), dismiss));
}

const busy = new WeakSet();

/**
 * A handler that does `work` once at a time, and shows a refusal in the dialog's or form's own place for it if
 * it has one.
 * @param {() => Promise<unknown>} work
 */
export function attempt(work) {
  /** @param {Event} event */
  return async (event) => {
    const control = /** @type {HTMLElement} */ (event.currentTarget);
    if (event.type === "submit" || busy.has(control)) event.preventDefault();
    if (busy.has(control)) return;
    const place = (control.closest("dialog") ?? control.closest("form"))?.querySelector(".problem");
    /** @param {string} [message] */
    const show = (message) => (place ? fill(place, message) : warn(message));
    show();
    busy.add(control);
    control.setAttribute("aria-disabled", "true");
    try {
      await work();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      show(error.message);
      place?.scrollIntoView({ block: "nearest" });
    } finally {
      busy.delete(control);
      control.removeAttribute("aria-disabled");
    }
  };
}

/**
 * Open a modal dialog, which leaves the page when it is closed.
 * @param {string} title
 * @param {import("./dom.js").Child[]} content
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
 * @param {import("./dom.js").Child[]} consequence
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
