"""The odds of one dice term, by the cheapest method that its modifiers allow."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial, reduce
from itertools import count, takewhile

from rollbook.dice.odds.chains import AsPool, AsTotal, DieOdds, Gathering, adds_dice
from rollbook.dice.odds.chances import Chances, certain, mapped, mixed
from rollbook.dice.odds.ranks import total_of_ranks
from rollbook.dice.odds.sums import summed
from rollbook.dice.odds.work import Work, multiplying
from rollbook.dice.tree import Clamp, Dice, Explode, Keep, Modifier, Tally, kept_ranks


def total_of_dice(node: Dice, amount: int, sides: int, work: Work) -> Chances:
    if amount == 0:
        return certain(0)
    die = DieOdds(node.faces(sides), work)
    before, after = _until_keep(node.modifiers)
    if not after:
        return summed(die.gathered(die.fresh, before, AsTotal(node.tally)), amount, work)
    keeps = [modifier for modifier in after if isinstance(modifier, Keep)]
    # A clamp leaves the order of the dice as it was, so it may as well come before the keeps.
    clamps = [modifier for modifier in after if isinstance(modifier, Clamp)]
    if len(keeps) + len(clamps) == len(after):
        if not any(map(adds_dice, before)):
            one = die.gathered(die.fresh, [*before, *clamps], AsTotal())
            return total_of_ranks([(one, amount)], kept_ranks(amount, keeps), node.tally, work)
        first = before[0]
        if len(before) == 1 and isinstance(first, Explode) and first.name == "!":
            hit, missed = die.split(die.fresh, first)
            if hit.weights and (len(hit.weights) == 1 or keeps[0].name[0] == "d"):
                hit, missed = (die.gathered(part, clamps, AsTotal()) for part in (hit, missed))
                return _exploded_then_kept(hit, missed, amount, keeps, node.tally, work)
    return _by_listing_pools(die, amount, node.modifiers, node.tally, work)


def _until_keep(modifiers: Sequence[Modifier]) -> tuple[list[Modifier], Sequence[Modifier]]:
    before = list(takewhile(lambda modifier: not isinstance(modifier, Keep), modifiers))
    return before, modifiers[len(before) :]


def _exploded_then_kept(
    hit: Chances, missed: Chances, amount: int, keeps: list[Keep], tally: Tally | None, work: Work
) -> Chances:
    """Each chain ends in one die that did not explode, so the pool is `amount` of those and a
    negative binomial number of the others."""
    sides = hit.denominator + missed.denominator
    # More copies of one face than can be kept change nothing.
    enough = keeps[0].amount if keeps[0].name[0] == "k" else None
    share, denominator = missed.denominator**amount, sides**amount
    left = denominator
    parts: list[tuple[int, Chances]] = []
    for extra in count():
        work.spend(3 * multiplying(denominator.bit_length(), 0))
        ranks = kept_ranks(amount + extra, keeps)
        total = total_of_ranks([(missed, amount), (hit, extra)], ranks, tally, work)
        parts.append((left if extra == enough else share, total))
        left -= parts[-1][0]
        if not left or (enough is None and work.is_negligible(left, denominator)):
            break
        share = share * hit.denominator * (amount + extra) // (extra + 1)
        left, denominator = left * sides, denominator * sides
    last = len(parts) - 1
    work.spend(last * multiplying(denominator.bit_length(), denominator.bit_length()))
    scaled = [
        (share * sides ** (last - extra), total) for extra, (share, total) in enumerate(parts)
    ]
    return mixed(scaled, denominator, work)


def _by_listing_pools(
    die: DieOdds, amount: int, modifiers: Sequence[Modifier], tally: Tally | None, work: Work
) -> Chances:
    """Any order of modifiers, through the chance of each sorted pool."""

    def gathering(after: Sequence[Modifier]) -> Gathering:
        return AsPool(after[0]) if after and isinstance(after[0], Keep) else AsTotal(tally)

    before, after = _until_keep(modifiers)
    into = gathering(after)
    one = die.gathered(die.fresh, before, into)
    pools = reduce(partial(into.both, work=work), [one] * amount)
    while isinstance(into, AsPool):
        kept = mapped(pools, partial(_kept, into.coming), work, turns=None)
        before, after = _until_keep(after[1:])
        into = gathering(after)
        pools = _each_die_gathered(kept, die, before, into, work)
    return pools


def _kept(keep: Keep, pool: tuple[int, ...]) -> tuple[int, ...]:
    ranks = kept_ranks(len(pool), [keep])
    return pool[ranks.start : ranks.stop]


def _each_die_gathered(
    pools: Chances, die: DieOdds, modifiers: list[Modifier], into: Gathering, work: Work
) -> Chances:
    @cache
    def from_value(value: int) -> Chances:
        return die.gathered(certain(value), modifiers, into)

    # Pools that begin alike share the work for that beginning.
    gathered: dict[tuple[int, ...], Chances] = {(): certain(into.nothing)}
    for pool in pools.weights:
        work.spend(len(pool) * (2 + len(pool) // 8))
        for size in range(1, len(pool) + 1):
            if pool[:size] not in gathered:
                shorter = gathered[pool[: size - 1]]
                gathered[pool[:size]] = into.both(shorter, from_value(pool[size - 1]), work)
    parts = [(weight, gathered[pool]) for pool, weight in pools.weights.items()]
    return mixed(parts, pools.denominator, work)
