// The three ways to a seat: opening a room, joining one, and typing a pass.

import { go } from "../device/navigation.js";
import { randomText } from "../device/random.js";
import { keepSeat, seatIn } from "../device/seats.js";
import { remember } from "../device/storage.js";
import { call } from "../link/api.js";
import { OWNER } from "../link/room.js";

/** @param {{code: string, player: number}} seat */
export function pageFor({ code, player }) {
  const roomy = matchMedia("(min-width: 700px)").matches;
  return `${player === OWNER && roomy ? "owner" : "phone"}?room=${code}`;
}

/** @param {Seat} seat */
function sitDown(seat) {
  keepSeat(seat);
  go(pageFor(seat));
  // The form stays busy until the next page comes, so that a second tap takes no second seat.
  return new Promise((resolve) => addEventListener("pageshow", resolve));
}

/**
 * A room with a chosen seed takes no salts, so that the seed gives the same dice again.
 * @param {{name: string, mode: string, seed?: string, key?: string}} choices
 */
export async function openRoom(choices) {
  const salt = choices.seed === undefined ? randomText() : undefined;
  remember("name", choices.name);
  return sitDown({ ...(await call("POST", "rooms", { body: { ...choices, salt } })), salt });
}

/**
 * The commitment that counts is the one from before the salt was sent.
 * @param {Room} room
 * @param {string} name
 */
export async function join({ code, sealed, commitment }, name) {
  const salt = sealed ? randomText() : undefined;
  remember("name", name);
  /** @type {Seat} */
  const seat = await call("POST", `rooms/${code}/players`, { body: { name, salt } });
  return sitDown({ ...seat, commitment, salt });
}

/**
 * @param {Room} room
 * @param {string} pass
 */
export async function claim({ code, commitment }, pass) {
  /** @type {Seat} */
  const seat = await call("POST", `rooms/${code}/claims`, { body: { pass } });
  const before = seatIn(code);
  return sitDown({
    ...seat,
    commitment: before?.commitment ?? commitment,
    salt: before?.player === seat.player ? before.salt : undefined,
  });
}
