// How to join: the address, and its QR code.

import { coalesce } from "../link/coalesce.js";
import { fill, h, svg } from "../ui/dom.js";

const QUIET_ZONE = 4;

/** @param {string[]} rows with 1 for a dark square */
function qrCode(rows) {
  const side = rows.length + 2 * QUIET_ZONE;
  const squares = rows.flatMap((row, y) =>
    [...row].map((dark, x) => (dark === "1" ? `M${x + QUIET_ZONE} ${y + QUIET_ZONE}h1v1h-1z` : "")),
  );
  return svg(
    "svg",
    { class: "qr", viewBox: `0 0 ${side} ${side}`, role: "img", "aria-label": "QR code to join" },
    svg("path", { d: squares.join("") }),
  );
}

/**
 * @param {HTMLElement} picture
 * @param {HTMLElement} address
 * @param {Session} session
 */
export function showInvite(picture, address, session) {
  const ask = coalesce(async () => {
    const base = new URL("./", location.href);
    const query = { base: base.origin + base.pathname };
    const { url, qr } = await session.call("GET", "/invite", { query });
    const { host, pathname } = new URL(url);
    fill(picture, qrCode(qr));
    // A line that broke within the port would show a port that is not there.
    const parts = (host + pathname.replace(/\/$/, "")).split(/(?=[:/])/);
    fill(address, h("a", { href: url }, ...parts.flatMap((part) => [h("wbr"), part])));
  }, 1_000);
  // After a restart the server may be at another address on the LAN.
  session.on("status", (status) => status === "live" && ask());
}
