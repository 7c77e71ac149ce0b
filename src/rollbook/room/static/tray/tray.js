// Everything for making a roll. The phone and the dashboard have the same tray.

import { asRecipe } from "../device/shapes.js";
import { recall, remember } from "../device/storage.js";
import { witness } from "../device/witness.js";
import { Outbox } from "../link/outbox.js";
import { button, select, tabs } from "../ui/controls.js";
import { fill, h, say } from "../ui/dom.js";
import { announce, warn } from "../ui/notices.js";
import { coloured } from "../ui/players.js";
import { notationOf } from "../ui/words.js";
import { picker } from "./picker.js";
import { isSaved, showSaved, toggleSaved } from "./saved.js";
import { typing } from "./typing.js";
import { visibilityChooser, whoSees } from "./visibility.js";
import { waitingNotice } from "./waiting.js";

/** A second tap this soon after the first is a slip of the thumb. */
const DOUBLE_TAP_MS = 350;
const MOST_REPEATS = 20;
const MOST_IN_A_LABEL = 200;

/**
 * @param {HTMLElement} element
 * @param {Session} session
 * @param {number} player
 * @param {(answer: RollEntry | Receipt, request: RollRequest) => void} onAnswer
 */
export function showTray(element, session, player, onAnswer) {
  const lastKey = `room:${session.code}:last`;
  let last = asRecipe(recall(lastKey));
  let resting = false;

  const waiting = waitingNotice(() => outbox.discard());
  /** @type {Outbox} */
  const outbox = new Outbox(session, player, {
    onAnswer: (answer, request) => {
      if (answer.kind === "receipt") announce(`You rolled ${notationOf(request)} blind.`);
      else if (answer.visibility === "public") witness(session.code, answer);
      onAnswer(answer, request);
    },
    onRefused: (message, request) => warn(`${notationOf(request)} was not rolled: ${message}`),
    onChange: (requests, reason) => waiting.update(requests.length, reason || session.status),
  });

  const visibility = visibilityChooser(session, player, refresh);
  const chosen = () => /** @type {Visibility} */ (visibility.value);
  const label = h("input", {
    "aria-label": "Label",
    placeholder: "Label",
    maxlength: MOST_IN_A_LABEL,
    autocomplete: "off",
    dir: "auto",
  });
  const times = Array.from({ length: MOST_REPEATS }, (_, place) => place + 1);
  const repeat = select(
    times.map((count) => [count, `×${count}`]),
    1,
    { "aria-label": "Repeat" },
  );
  const audience = h("p", "who-sees");
  const saved = h("div", { id: "saved", tabindex: -1 });
  const again = button("Again", () => last && roll(last), { class: "primary rolls" });
  const star = button("☆", save, { class: "star", "aria-label": "Save the last roll" });

  /** @param {boolean} now */
  function rest(now) {
    resting = now;
    for (const each of element.querySelectorAll(".rolls")) {
      each.setAttribute("aria-disabled", `${now}`);
    }
  }

  /** @param {Recipe} recipe */
  function roll(recipe) {
    if (resting) return;
    rest(true);
    setTimeout(() => rest(false), DOUBLE_TAP_MS);
    warn();
    last = recipe;
    remember(lastKey, last);
    outbox.add(recipe, chosen());
    refresh();
  }

  /** @param {string} expression */
  function rollAfresh(expression) {
    if (resting) return;
    roll({ expression, label: label.value.trim() || undefined, repeat: Number(repeat.value) });
    label.value = "";
    repeat.value = "1";
  }

  function save() {
    if (last) toggleSaved(last);
    showSaved(saved, roll, refresh);
    refresh();
  }

  function refresh() {
    const kept = Boolean(last && isSaved(last));
    again.disabled = star.disabled = !last;
    again.setAttribute("aria-label", last ? `Again: ${notationOf(last)}` : "Again");
    star.setAttribute("aria-pressed", `${kept}`);
    star.textContent = kept ? "★" : "☆";
    element.dataset.visibility = chosen();
    say(audience, whoSees(chosen(), player));
  }

  const ways = h(
    "div",
    { class: "tabs", "aria-label": "Ways to roll" },
    h("button", { "aria-controls": "picker" }, "Dice"),
    h("button", { "aria-controls": "typing" }, "Type"),
    h("button", { "aria-controls": "saved" }, "Saved"),
  );
  fill(
    coloured(element, player),
    waiting.element,
    audience,
    h("div", "options", visibility, label, repeat),
    h("div", "ways", picker(rollAfresh), typing(session, rollAfresh), saved),
    h("div", "foot", ways, star, again),
  );
  tabs(ways, () => showSaved(saved, roll, refresh));
  refresh();
}
