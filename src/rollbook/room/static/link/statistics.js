import { SLOW_MS } from "./api.js";
import { coalesce } from "./coalesce.js";

/** @type {(one: AuditRow, other: AuditRow) => number} */
export const mostRolled = (one, other) => other.rolls - one.rolls;

/**
 * Keep a report up to date while it is on show. A hidden roll causes a request only if the report
 * takes hidden rolls in.
 * @param {Session} session
 * @param {object} options
 * @param {() => boolean} options.isShown
 * @param {() => boolean} [options.withHidden]
 * @param {number} options.gapMs
 * @param {(report: AuditReport) => void} options.onReport
 * @returns {() => void} asks for a refresh
 */
export function followStatistics(session, { isShown, withHidden = () => false, gapMs, onReport }) {
  const refresh = coalesce(async () => {
    if (!isShown()) return;
    const hidden = withHidden();
    const report = await session.call("GET", "/stats", { query: { hidden }, patienceMs: SLOW_MS });
    if (hidden === withHidden()) onReport(report);
  }, gapMs);
  session.on("entry", (entry) => {
    const counted = entry.kind === "roll" && (entry.visibility === "public" || withHidden());
    if (counted || entry.kind === "batch") refresh();
  });
  return refresh;
}
