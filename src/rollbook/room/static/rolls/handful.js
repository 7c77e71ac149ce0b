import { h } from "../ui/dom.js";
import { number } from "../ui/words.js";
import { dieInWords, drawDie } from "./die.js";

/**
 * The dice of a roll. Beyond `most`, dice that are alike are drawn once with their count.
 * @param {Die[]} dice
 * @param {number} most
 */
export function handful(dice, most) {
  if (dice.length <= most) return h("div", "handful", ...dice.map(drawDie));
  /** @type {Map<string, {die: Die, count: number}>} */
  const piles = new Map();
  for (const die of dice) {
    const words = dieInWords(die);
    piles.set(words, { die, count: (piles.get(words)?.count ?? 0) + 1 });
  }
  const shown = [...piles.values()]
    .sort(({ die: a }, { die: b }) => +b.kept - +a.kept || a.sides - b.sides || a.value - b.value)
    .slice(0, Math.ceil(most / 2));
  const rest = shown.reduce((left, pile) => left - pile.count, dice.length);
  return h(
    "div",
    "handful piled",
    ...shown.map(({ die, count }) => h("span", "pile", drawDie(die), `×${number(count)}`)),
    rest > 0 && h("span", "pile", `and ${number(rest)} more`),
  );
}
