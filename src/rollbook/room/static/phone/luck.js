// The public statistics of one player's own dice.

import { legend } from "../charts/bars.js";
import { recentLuck } from "../charts/luck.js";
import { Answer, FACES, HABITS, leadingHabit } from "../charts/questions.js";
import { showRecords } from "../charts/records.js";
import { chiSquareFigures, verdictFigures } from "../charts/verdict.js";
import { followStatistics, mostRolled } from "../link/statistics.js";
import { fill, h, keyedList, say } from "../ui/dom.js";
import { counted } from "../ui/words.js";

/** @param {AuditRow} first */
function card(first) {
  const [title, sentence] = [h("h2"), h("p", "sentence")];
  const [faces, records, recent, numbers] = [
    new Answer(FACES),
    h("div", "records"),
    h("div"),
    h("div"),
  ];
  const [habit, habits] = [h("div"), HABITS.map((question) => new Answer(question))];
  const element = h(
    "article",
    { class: "card", "aria-label": first.die },
    title,
    sentence,
    faces.element,
    habit,
    legend(),
    records,
    recent,
    h("details", "", h("summary", "", "The numbers"), numbers),
  );
  /** @param {AuditRow} row */
  function update(row) {
    fill(
      title,
      `Your ${row.die} `,
      h("small", "", `${counted(row.rolls, "roll")}, ${row.mode?.title}`),
    );
    say(sentence, row.sentence);
    faces.update(row);
    const leading = habits[leadingHabit(row)];
    leading?.update(row);
    fill(habit, leading?.element);
    showRecords(records, row);
    fill(recent, row.luck && recentLuck(row.luck), h("p", "note", "Your latest: up is high."));
    fill(numbers, verdictFigures(row), chiSquareFigures(row));
  }
  return { element, update };
}

/**
 * @param {HTMLElement} element
 * @param {Session} session
 * @param {number} player
 */
export function showOwnLuck(element, session, player) {
  const [cards, note] = [h("div", "stack"), h("p", "muted centred")];
  const show = keyedList(cards, (/** @type {AuditRow} */ row) => row.die, card);
  fill(element, cards, note);
  return followStatistics(session, {
    isShown: () => !element.hidden,
    gapMs: 1_000,
    onReport: ({ dice }) => {
      const own = dice.filter((row) => row.player === `${player}`);
      show(own.sort(mostRolled));
      say(
        note,
        own.length ? "Public rolls only." : "Make a public roll, and your luck shows here.",
      );
    },
  });
}
