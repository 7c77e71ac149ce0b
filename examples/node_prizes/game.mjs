// Prizes: each round turns up a prize, the players each spend one card, and the highest takes it.
// Like most games, this knows nothing of studies, and uses Math.random and crypto.randomUUID.

const CARDS = [1, 2, 3, 4, 5, 6, 7, 8, 9];

/** The lowest card that reaches `wanted`, or else the lowest of all. */
const reach = (hand, wanted) => hand.find((card) => card >= wanted) ?? hand[0];

export const bots = {
  random: (hand) => hand[Math.floor(Math.random() * hand.length)],
  // Bids about what the prize is worth, plus `over`.
  bidder: (hand, prize, { over = 0 }) => reach(hand, prize + over + Math.round(Math.random())),
};

function shuffled(items) {
  const pile = [...items];
  for (let last = pile.length - 1; last > 0; last--) {
    const other = Math.floor(Math.random() * (last + 1));
    [pile[last], pile[other]] = [pile[other], pile[last]];
  }
  return pile;
}

/** `players` are functions from a hand and a prize to a card. */
export function playGame(players) {
  const game = { id: crypto.randomUUID(), scores: players.map(() => 0), rounds: [] };
  const hands = players.map(() => [...CARDS]);
  for (const prize of shuffled(CARDS)) {
    const bids = players.map((player, seat) => player(hands[seat], prize));
    bids.forEach((card, seat) => hands[seat].splice(hands[seat].indexOf(card), 1));
    const best = Math.max(...bids);
    if (bids.indexOf(best) === bids.lastIndexOf(best)) game.scores[bids.indexOf(best)] += prize;
    game.rounds.push({ prize, bids });
  }
  return game;
}
