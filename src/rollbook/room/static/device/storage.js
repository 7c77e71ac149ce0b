// What this device remembers. Where the browser refuses storage, or it is full, values live in the
// tab's history entry instead, which survives a reload and which no other site can read.
//
// Browsers keep these between releases, so a key or a field may be added but never changed:
//
//   name                         the name last joined under
//   saved                        Recipe[]
//   seat:CODE                    Seat
//   room:CODE:visibility         Visibility
//   room:CODE:last               Recipe
//   room:CODE:outbox:PLAYER:ID   {place, request: RollRequest}
//   room:CODE:shown:SHEET        fingerprints by seq

import { fieldsOf } from "./shapes.js";

const PREFIX = "rollbook:";

const unstored = new Map(Object.entries(fieldsOf(history.state?.unstored)));

/**
 * @template T
 * @param {() => T} work
 * @returns {T | undefined}
 */
function attempt(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** @param {string} [address] */
function keepInHistory(address) {
  history.replaceState({ unstored: Object.fromEntries(unstored) }, "", address);
}

/**
 * @param {string} key
 * @returns {unknown} undefined if there is no such value
 */
export function recall(key) {
  if (unstored.has(key)) return unstored.get(key);
  return attempt(() => JSON.parse(localStorage.getItem(PREFIX + key) ?? ""));
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function remember(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    if (!unstored.delete(key)) return;
  } catch {
    unstored.set(key, value);
  }
  attempt(keepInHistory);
}

/** @param {string} key */
export function forget(key) {
  attempt(() => localStorage.removeItem(PREFIX + key));
  if (unstored.delete(key)) attempt(keepInHistory);
}

/** @param {string} start */
export function keysFrom(start) {
  const stored = (attempt(() => Object.keys(localStorage)) ?? [])
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => key.slice(PREFIX.length));
  return [...new Set([...stored, ...unstored.keys()])].filter((key) => key.startsWith(start));
}

/** Whether all that was remembered will outlast this tab. */
export function isLasting() {
  return unstored.size === 0;
}

/**
 * Open another of the pages, taking along what could not be stored.
 * @param {string} address
 * @param {{replacing?: boolean}} [options] whether Back should skip this page
 */
export function go(address, { replacing = false } = {}) {
  if (isLasting()) return replacing ? location.replace(address) : location.assign(address);
  keepInHistory(address);
  location.reload();
}

/**
 * Make a link to another of the pages keep the seat.
 * @param {HTMLAnchorElement} link
 * @param {string} address
 */
export function leadTo(link, address) {
  link.href = address;
  link.onclick = (event) => {
    if (isLasting()) return;
    event.preventDefault();
    go(address);
  };
  return link;
}
