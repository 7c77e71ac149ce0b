// Rolls kept on this device, for every room.

import { asRecipe } from "../device/shapes.js";
import { recall, remember } from "../device/storage.js";
import { labelTag, notationTag } from "../rolls/tags.js";
import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { notationOf } from "../ui/words.js";

/** @type {Recipe[]} */
const TO_BEGIN_WITH = [{ label: "Ability scores", expression: "4d6kh3", repeat: 6 }];

/** @returns {Recipe[]} */
function savedRolls() {
  const stored = recall("saved");
  return Array.isArray(stored) ? stored.flatMap((each) => asRecipe(each) ?? []) : TO_BEGIN_WITH;
}

/** @param {Recipe} recipe */
function wordsFor(recipe) {
  return recipe.label ? `${recipe.label}, ${notationOf(recipe)}` : notationOf(recipe);
}

/** @param {Recipe} recipe */
export function isSaved(recipe) {
  return savedRolls().some((each) => wordsFor(each) === wordsFor(recipe));
}

/** @param {Recipe} recipe */
export function toggleSaved(recipe) {
  const others = savedRolls().filter((each) => wordsFor(each) !== wordsFor(recipe));
  remember("saved", isSaved(recipe) ? others : [recipe, ...others]);
}

/**
 * @param {HTMLElement} element
 * @param {(recipe: Recipe) => void} roll
 * @param {() => void} onChange
 */
export function showSaved(element, roll, onChange) {
  const items = savedRolls().map((recipe) => {
    const name = { class: "rolls", "aria-label": `Roll ${wordsFor(recipe)}` };
    const use = button(labelTag(recipe), () => roll(recipe), name);
    use.append(" ", notationTag(recipe));
    const drop = () => {
      toggleSaved(recipe);
      showSaved(element, roll, onChange);
      onChange();
      element.focus();
    };
    const dropping = { class: "quiet", "aria-label": `Forget ${wordsFor(recipe)}` };
    return h("li", "", use, button("×", drop, dropping));
  });
  fill(
    element,
    h("ul", "", ...items),
    h("p", "note", "Tap ☆ to save the roll that you last made."),
  );
}
