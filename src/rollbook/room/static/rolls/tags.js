import { h } from "../ui/dom.js";
import { titleOf } from "../ui/words.js";
import { naturalIn } from "./telling.js";

/**
 * What is special about a roll, in words, since colour alone does not reach everyone.
 * @param {Roll} roll
 * @param {boolean} revealed
 */
export function tagsOf(roll, revealed) {
  const natural = naturalIn(roll);
  const secret = revealed ? "Revealed, unverified" : titleOf(roll.visibility);
  return [
    natural && h("span", `tag natural-${natural}`, `Natural ${natural}`),
    roll.visibility !== "public" && h("span", "tag secret", secret),
  ].flatMap((tag) => (tag ? [tag] : []));
}
