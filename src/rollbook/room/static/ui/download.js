import { attempt } from "./attempt.js";
import { button } from "./controls.js";
import { h } from "./dom.js";

/**
 * A button that saves an export. A plain link could not send the token, which is never part of an
 * address.
 * @param {Session} session
 * @param {string} label
 * @param {string} path
 */
export function downloadButton(session, label, path) {
  /** @param {Response} response */
  async function save(response) {
    const name = /filename="(.+)"/.exec(response.headers.get("Content-Disposition") ?? "");
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: name?.[1] ?? "room" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  return button(
    label,
    attempt(() => session.export(path, save)),
  );
}
