// Going from page to page without losing what could not be stored.

import { isLasting, keepInHistory } from "./storage.js";

/**
 * @param {string} address
 * @param {{replacing?: boolean}} [options] whether Back should skip this page
 */
export function go(address, { replacing = false } = {}) {
  if (isLasting()) return replacing ? location.replace(address) : location.assign(address);
  keepInHistory(address);
  location.reload();
}

/**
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
