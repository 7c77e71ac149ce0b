// What a device says once the room has ended.

import { coalesce } from "../link/coalesce.js";
import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { downloadButton } from "../ui/download.js";
import { announce } from "../ui/notices.js";
import { counted } from "../ui/words.js";
import { checkLog } from "./check.js";

const MOST_LISTED = 5;

/**
 * @param {import("./check.js").Findings} findings
 * @returns {[passed: boolean, words: string][]}
 */
function checks({ secret, salt, shown, differing, whole }) {
  const rolls = `${counted(shown, "public roll")} that this device remembers`;
  const listed = differing.slice(0, MOST_LISTED).join(", ");
  const which = `${listed}${differing.length > MOST_LISTED ? " and more" : ""}`;
  /** @type {[passed: boolean | undefined, good: string, bad: string][]} Undefined goes unsaid. */
  const all = [
    [
      secret,
      "The secret is the one promised when you joined.",
      "The secret is not the one promised when you joined.",
    ],
    [salt, "Your salt is in the log.", "Your salt is not in the log."],
    [
      shown ? differing.length === 0 : undefined,
      `The log has the ${rolls}, unchanged.`,
      `Of the ${rolls}, the log changes or lacks ${differing.length}: entry ${which}.`,
    ],
    [whole ? undefined : false, "", "The log is cut off, or its lines are out of order."],
  ];
  return all.flatMap(([passed, good, bad]) =>
    passed === undefined ? [] : [[passed, passed ? good : bad]],
  );
}

/**
 * Fill `element` when the room ends.
 * @param {HTMLElement} element
 * @param {Session} session
 * @param {Seat} seat
 */
export function showEnding(element, session, seat) {
  const title = h("h2", "", "The room has ended");
  const check = coalesce(
    async () => {
      fill(element, title, h("p", "muted", "Checking the published log…"));
      show(await session.export("/log", (response) => checkLog(response, seat)));
    },
    0,
    (refusal) => {
      const words = `The log could not be checked. ${refusal.message}`;
      fill(element, title, h("p", "mistake", words), button("Check again", check));
    },
  );

  /** @param {import("./check.js").Findings} findings */
  function show(findings) {
    const made = checks(findings);
    const matches = made.every(([passed]) => passed);
    const verdict = `The published log ${matches ? "matches" : "does not match"} what this device saw.`;
    const items = made.map(([passed, words]) => h("li", passed ? "passed" : "failed", words));
    const limits = [
      !findings.shown && "This device remembers no rolls to compare.",
      !session.room?.sealed && "The room was not sealed, so its owner could know the dice.",
      "Not checked here: that the dice follow from the secret. For that, run rollbook replay on the log.",
    ];
    fill(
      element,
      title,
      h("p", matches ? "seal passed" : "seal failed", verdict),
      h("ul", "checks", ...items),
      h("p", "note", limits.filter(Boolean).join(" ")),
      downloadButton(session, "Download the log", "/log"),
    );
    announce(verdict);
  }

  let started = false;
  function checkOnceCaughtUp() {
    const last = session.entries[session.entries.length - 1];
    if (started || !session.room?.ended || (last?.seq ?? 0) < session.room.seq) return;
    started = true;
    element.hidden = false;
    check();
  }
  session.on("room", checkOnceCaughtUp);
  session.on("entry", checkOnceCaughtUp);
}
