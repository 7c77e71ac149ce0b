// Which of the audit's rows the dashboard shows: a die, a player, and the mode it was rolled under.

import { faceBars } from "../charts/spark.js";
import { OWNER } from "../link/room.js";
import { mostRolled } from "../link/statistics.js";
import { dieIcon } from "../rolls/die.js";
import { button } from "../ui/controls.js";
import { byId, fill, h, keyedList, say } from "../ui/dom.js";
import { nameTag } from "../ui/players.js";
import { counted, titleOf } from "../ui/words.js";

const USUAL_DICE = ["d4", "d6", "d8", "d10", "d12", "d20", "d100"];
const EVERYONE = "";

/**
 * A mode with its parameters, in words.
 * @param {AuditRow} row
 */
function modeOf({ mode }) {
  const numbers = Object.entries(mode?.parameters ?? {}).map((pair) => pair.join(" "));
  return titleOf(mode?.name ?? "") + (numbers.length ? ` (${numbers.join(", ")})` : "");
}

/**
 * What a row was rolled under. A player who is recast has a row for each personality.
 * @param {AuditRow} row
 */
function eraOf(row) {
  return row.player !== null && row.personality ? titleOf(row.personality) : modeOf(row);
}

/** @param {HTMLSelectElement} select */
function optionsOf(select) {
  return keyedList(
    select,
    (/** @type {[string, string]} */ [value]) => value,
    ([value, label]) => ({ element: h("option", { value }, label) }),
  );
}

export class Filters {
  die = "d6";
  #dieWasChosen = false;
  /** @type {string | undefined} None follows the mode that rolled last. */
  #era;
  #player = byId("player-filter", HTMLSelectElement);
  #eras = byId("era-filter", HTMLSelectElement);
  #showPlayers = optionsOf(this.#player);
  #showEras = optionsOf(this.#eras);
  #showDice;
  #session;

  /**
   * @param {Session} session
   * @param {() => void} onChange
   */
  constructor(session, onChange) {
    this.#session = session;
    this.#showDice = keyedList(
      byId("die-filter"),
      (/** @type {[string, AuditRow | undefined]} */ [die]) => die,
      ([die]) => this.#dieButton(die, onChange),
    );
    this.#player.onchange = onChange;
    this.#eras.onchange = () => {
      this.#era = this.#eras.selectedIndex > 0 ? this.#eras.value : undefined;
      onChange();
    };
    session.on("entry", (entry) => {
      if (entry.kind === "mode") this.#era = undefined;
    });
  }

  /**
   * Bring the controls up to date with a report.
   * @param {AuditReport} report
   * @returns {{row: AuditRow | undefined, players: AuditRow[]}} the chosen row, and its players' own
   */
  apply({ dice, earlier }) {
    const players = this.#session.room?.players ?? [];
    this.#showPlayers([
      [EVERYONE, "Everyone"],
      ...players.map(({ player, name }) => /** @type {[string, string]} */ ([`${player}`, name])),
    ]);
    const player = this.#player.value;
    const theirs = dice.filter((row) => (row.player ?? EVERYONE) === player);
    if (!this.#dieWasChosen) this.die = theirs.sort(mostRolled)[0]?.die ?? this.die;
    const names = [...new Set([...USUAL_DICE, this.die, ...theirs.map((row) => row.die)])];
    names.sort((one, other) => Number(one.slice(1)) - Number(other.slice(1)));
    this.#showDice(names.map((die) => [die, theirs.find((row) => row.die === die)]));

    const ofTheDie = [...dice, ...earlier].filter((row) => row.die === this.die);
    const eras = ofTheDie.filter((row) => (row.player ?? EVERYONE) === player);
    const row = eras.find((each) => eraOf(each) === this.#era) ?? eras[0];
    this.#showEras(eras.map((each) => [eraOf(each), eraOf(each)]));
    this.#eras.value = row ? eraOf(row) : "";
    byId("era").hidden = eras.length < 2;
    if (!row) return { row, players: [] };
    const sameMode = ofTheDie.filter((each) => modeOf(each) === modeOf(row));
    return { row, players: player === EVERYONE ? sameMode : [row] };
  }

  /**
   * Turn to the dice of a batch. Under Cinematic they have the owner's personality, which would be
   * blurred among everyone's.
   */
  followBatch() {
    this.#era = undefined;
    this.#dieWasChosen = true;
    const own = this.#player.value === `${OWNER}` || this.#session.room?.mode.name === "cinematic";
    this.#player.value = own ? `${OWNER}` : EVERYONE;
  }

  subject() {
    const player = this.#player.value;
    return [player ? nameTag(this.#session.nameOf(player)) : "Everyone", `’s ${this.die}`];
  }

  /**
   * @param {string} die
   * @param {() => void} onChange
   */
  #dieButton(die, onChange) {
    const [histogram, rolls] = [h("span", "histogram"), h("span", "note")];
    const element = button(dieIcon(Number(die.slice(1))), () => {
      this.die = die;
      this.#dieWasChosen = true;
      onChange();
    });
    element.append(h("b", "", die), " ", rolls, histogram);
    /** @param {[string, AuditRow | undefined]} item */
    const update = ([, row]) => {
      element.setAttribute("aria-pressed", `${die === this.die}`);
      say(rolls, counted(row?.rolls ?? 0, "roll"));
      fill(histogram, row && faceBars(row));
    };
    return { element, update };
  }
}
