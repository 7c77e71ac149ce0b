// A dice room on boardgame.io, set up to be as quick as it can be. Prints its port.
const { ActivePlayers } = require("boardgame.io/core");
const { Server } = require("boardgame.io/server");

const room = {
  name: "room",
  disableUndo: true,
  deltaState: process.argv[2] === "patches",
  setup: () => ({ rolls: [] }),
  turn: { activePlayers: ActivePlayers.ALL },
  moves: {
    roll: {
      client: false,
      ignoreStaleStateID: true,
      move: ({ G, playerID, random }, label) => {
        G.rolls.push({ player: playerID, label, total: random.D20() + 5 });
        if (G.rolls.length > 20) G.rolls.shift();
      },
    },
  },
};

const listener = Server({ games: [room], origins: [] }).app.listen(0, "127.0.0.1", () => {
  console.log(listener.address().port);
});
