// Holding the published log against what this device saw.

import { sha256 } from "../device/sha256.js";
import { fingerprint, witnessed } from "../device/witness.js";

/**
 * @typedef {object} Findings
 * @property {boolean} secret The published secret has the commitment that was shown at the start.
 * @property {boolean | undefined} salt It is in this seat's join. Undefined if none was sent.
 * @property {number} shown How many public rolls this device remembers showing.
 * @property {number[]} differing The seq of each that the log has otherwise, or lacks.
 * @property {boolean} whole Every line is readable, and they are numbered with no gap or repeat.
 */

/**
 * A long room's log is larger than a phone should hold at once.
 * @param {Response} response
 */
async function* linesOf(response) {
  const reader = response.body?.getReader();
  const decoder = new TextDecoder();
  let rest = "";
  while (reader) {
    const { done, value } = await reader.read();
    const lines = (rest + decoder.decode(value, { stream: !done })).split("\n");
    rest = done ? "" : (lines.pop() ?? "");
    yield* lines.filter((line) => line.trim());
    if (done) return;
  }
}

/** @param {string} text */
function parsed(text) {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}

/**
 * An error here would pass for a lost connection, and the log would never be judged.
 * @param {any} roll as the log has it, which may be anything
 */
function printOf(roll) {
  try {
    return fingerprint(roll);
  } catch {
    return undefined;
  }
}

/**
 * @param {Response} response the public log of a room that has ended
 * @param {Seat} seat
 * @returns {Promise<Findings>}
 */
export async function checkLog(response, seat) {
  const unmatched = witnessed(seat.code);
  const shown = unmatched.size;
  let [count, whole] = [-1, true];
  let [header, ending, salt] = /** @type {any[]} */ ([]);
  for await (const text of linesOf(response)) {
    const line = parsed(text);
    const { action, outcome, n, seat: player } = line;
    count += 1;
    if (ending) whole = false;
    else if (count === 0) header = line;
    else if (line.end) ending = line;
    else if (n !== count) whole = false;
    else if (action?.kind === "join" && player === seat.player) salt ??= action.salt;
    else if (action?.kind === "roll" && unmatched.has(n)) {
      if (unmatched.get(n) === printOf({ ...action, ...outcome, player })) unmatched.delete(n);
    }
  }
  // The log of a room that is not sealed has its secret in the header.
  const seeds = [header?.seed, ending?.seed].filter((seed) => seed !== undefined);
  /** @param {unknown} seed */
  const isPromised = (seed) => typeof seed !== "object" && sha256(`${seed}`) === seat.commitment;
  return {
    secret: seeds.length > 0 && seeds.every(isPromised),
    salt: seat.salt ? salt === seat.salt : undefined,
    shown,
    differing: [...unmatched.keys()].sort((one, other) => one - other),
    whole: whole && Boolean(ending),
  };
}
