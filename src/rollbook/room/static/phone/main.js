import { holdSeat } from "../link/holding.js";
import { newestFirst } from "../rolls/entries.js";
import { showFeed } from "../rolls/feed.js";
import { Stage } from "../rolls/stage.js";
import { showEnding } from "../seal/ending.js";
import { showTray } from "../tray/tray.js";
import { tabs } from "../ui/controls.js";
import { byId, fill, h, oncePerFrame } from "../ui/dom.js";
import { showMasthead } from "../ui/masthead.js";
import { coloured } from "../ui/players.js";
import { showAbout } from "./about.js";
import { showOwnLuck } from "./luck.js";

const DICE_ON_STAGE = 24;

/**
 * @param {Session} session
 * @param {number} player
 */
function showRolling(session, player) {
  const stage = new Stage(coloured(byId("stage"), player), session, DICE_ON_STAGE);
  let answered = false;
  showTray(byId("tray"), session, player, (answer, request) => {
    answered = true;
    if (answer.kind === "roll") stage.show(answer, true);
    else stage.showReceipt({ ...request, player, name: session.nameOf(player) });
    byId("table").scrollTo(0, 0);
  });
  // Until this page has rolled, the stage has the seat's last roll from before.
  const showEarlier = oncePerFrame(() => {
    const own = newestFirst(session).find((each) => each.kind === "roll" && each.player === player);
    if (!answered && own?.kind === "roll") stage.show(own, false);
  });
  session.on("entry", (_, live) => live || showEarlier());
}

/**
 * @param {Room} room
 * @param {number} player
 */
function showLostSeat(room, player) {
  const removed = room.players[player]?.removed;
  const notice = byId("unseated");
  if (notice.childElementCount > 0) return;
  fill(
    notice,
    h("h2", "", removed ? "The owner has removed you" : "Your seat has moved to another device"),
    h("p", "muted", "You can still watch the public rolls."),
    !room.ended && h("a", { class: "button", href: `./?room=${room.code}` }, "Join again"),
  );
}

function main() {
  const held = holdSeat();
  if (!held) return;
  const { seat, session } = held;
  coloured(document.body, seat.player);
  showMasthead(session);
  showFeed(byId("feed"), session);
  showRolling(session, seat.player);
  showEnding(byId("ending"), session, seat);
  showAbout(byId("about"), session, seat);
  const refreshLuck = showOwnLuck(byId("luck"), session, seat.player);
  tabs(byId("views"), (view) => {
    document.body.dataset.view = view;
    refreshLuck();
  });
  session.on("room", (room) => {
    const closed = room.ended || !session.token;
    byId("tray").hidden = byId("stage").hidden = closed;
    if (!session.token) showLostSeat(room, seat.player);
    if (closed) byId("table").scrollTo(0, 0);
  });
  session.start();
}

main();
