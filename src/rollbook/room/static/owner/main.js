import { go, leadTo } from "../device/navigation.js";
import { holdSeat } from "../link/holding.js";
import { OWNER } from "../link/room.js";
import { showEnding } from "../seal/ending.js";
import { showTray } from "../tray/tray.js";
import { tabs } from "../ui/controls.js";
import { byId } from "../ui/dom.js";
import { showMasthead } from "../ui/masthead.js";
import { showInstead } from "../ui/notices.js";
import { showOwnersFeed } from "./feed.js";
import { showLab } from "./lab.js";
import { showLuck } from "./luck.js";
import { showManagement } from "./manage.js";
import { showReferee } from "./referee.js";

function main() {
  const held = holdSeat();
  if (!held) return;
  const { seat, session } = held;
  if (seat.player !== OWNER || !seat.token)
    return go(`phone?room=${seat.code}`, { replacing: true });
  byId("to-tv", HTMLAnchorElement).href = `tv?room=${seat.code}`;
  leadTo(byId("to-phone", HTMLAnchorElement), `phone?room=${seat.code}`);
  leadTo(byId("to-home", HTMLAnchorElement), "./");
  showMasthead(session);
  showOwnersFeed(session);
  showTray(byId("tray"), session, OWNER, () => byId("all").scrollTo(0, 0));
  showManagement(session, seat);
  showEnding(byId("ending"), session, seat);
  const refreshers = [showLuck(session), showReferee(byId("referee"), session)];
  const runLab = showLab(session);
  tabs(byId("views"), (view) => {
    document.body.dataset.view = view;
    for (const refresh of refreshers) refresh();
    if (view === "lab") runLab();
  });
  session.on("room", ({ ended }) => {
    byId("tray").hidden = ended;
  });
  session.on("unseated", () => {
    const reason = "Another device now owns this room. A pass from there brings it back.";
    showInstead("The ownership has moved", reason, `./?room=${seat.code}`);
  });
  session.start();
}

main();
