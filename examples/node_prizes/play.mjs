// Lets a study play game.mjs: one line of JSON in for each game, and one out.
// Run: rollbook calibrate examples/node_prizes/study.toml

import { createInterface } from "node:readline";
import { bots, playGame } from "./game.mjs";

/** Mulberry32: gives a function that returns the next 32-bit word. */
function mulberry32(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) >>> 0;
    const first = Math.imul(state ^ (state >>> 15), state | 1);
    const second = first ^ (first + Math.imul(first ^ (first >>> 7), first | 61));
    return (second ^ (second >>> 14)) >>> 0;
  };
}

function uuid(word) {
  const bytes = Buffer.alloc(16);
  for (let at = 0; at < 16; at += 4) bytes.writeUInt32BE(word(), at);
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  return bytes.toString("hex").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

function play({ seating, seed, uuid_seed }) {
  // Ids have a stream of their own, so that making one more moves no shuffle.
  const [chance, ids] = [mulberry32(seed), mulberry32(uuid_seed)];
  Math.random = () => chance() / 2 ** 32;
  crypto.randomUUID = () => uuid(ids);
  const game = playGame(
    seating.map((seat) => (hand, prize) => bots[seat.bot](hand, prize, seat.parameters)),
  );
  const rounds = game.rounds.length;
  return { scores: game.scores, actions: rounds * seating.length, rounds, trace: game };
}

for await (const line of createInterface({ input: process.stdin })) {
  try {
    console.log(JSON.stringify(play(JSON.parse(line))));
  } catch (error) {
    console.log(JSON.stringify({ status: "exception", error: String(error) }));
  }
}
