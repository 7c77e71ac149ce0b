/**
 * @param {number} value
 * @param {number} [decimals] at most
 */
export function number(value, decimals = 0) {
  const text = (value || 0).toLocaleString("en", { maximumFractionDigits: decimals });
  return text.replace("-", "−");
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} [many]
 */
export function counted(count, one, many = `${one}s`) {
  return `${number(count)} ${count === 1 ? one : many}`;
}

/**
 * The title of a built-in mode or personality: "the_prodigy" is "The Prodigy".
 * @param {string} name
 */
export function titleOf(name) {
  return name.replaceAll("_", " ").replace(/\b\w/g, (letter) => letter.toUpperCase());
}

/**
 * A chance as people say it.
 * @param {number} chance
 */
export function oneIn(chance) {
  if (chance >= 0.1) return `${number(chance * 100)}% of rolls`;
  if (chance < 1e-9) return "under 1 roll in a billion";
  return `1 roll in ${number(1 / chance)}`;
}

/** @param {Recipe} recipe */
export function notationOf({ expression, repeat = 1 }) {
  return repeat > 1 ? `${expression}, ${repeat} times` : expression;
}
