"""Sums of independent values: of two, and of many alike."""

from __future__ import annotations

import math
import operator

from rollbook.dice.odds.chances import (
    FAR,
    Chances,
    certain,
    hull,
    paired,
    reduced,
    rest_of_pair,
    settled,
)
from rollbook.dice.odds.work import CALL, Work, dividing, keeping, multiplying

# With few dice for their faces, doubling beats the recurrence, which visits each face per total.
_FACES_A_DIE_FOR_DOUBLING = 8


def added(left: Chances, right: Chances, work: Work) -> Chances:
    work.spend(CALL + len(left.weights) + len(right.weights))
    weights = _by_packing(left, right, work) or paired(left, right, operator.add, work)
    rest = rest_of_pair(left, right, operator.add)
    return _trimmed(settled(weights, left.denominator * right.denominator, rest), work)


def summed(one: Chances, amount: int, work: Work) -> Chances:
    """The sum of `amount` independent whole numbers, each with the chances of `one`."""
    if amount < 2 or not one.weights:
        return one if amount else certain(0)
    one = reduced(one, work)
    low, high = min(one.weights), max(one.weights)
    is_dense = high - low < 2 * len(one.weights)
    if not one.rest and one.denominator == len(one.weights) == high - low + 1:
        return _of_plain_dice(amount, low, one.denominator, work)
    if is_dense and len(one.weights) <= _FACES_A_DIE_FOR_DOUBLING * amount:
        return _by_recurrence(one, amount, work)
    half = summed(one, amount // 2, work)
    doubled = added(half, half, work)
    return added(doubled, one, work) if amount % 2 else doubled


def run_of_sums(link: Chances, going: int, whole: int, work: Work) -> Chances:
    """The sum of positive links, each followed by another with the chance `going / whole`.

    With G the series of one link, the runs shorter than d are S = (1 - G^d) / (1 - G), so
    S = 1 - G^d + G S gives each total from earlier ones.
    """
    depth = math.ceil(work.precision / math.log2(whole / going))
    common = math.gcd(going, link.denominator)
    step = whole * link.denominator // common
    bits = depth * step.bit_length()
    size = (depth - 1) * max(link.weights) + 1
    each = (len(link.weights) + 3) * multiplying(bits, step.bit_length()) + 2 * keeping(bits)
    work.spend(CALL + size * each)
    cut = summed(link, depth, work)
    scale = (going * link.denominator // common) ** depth // cut.denominator
    terms = [(value, going // common * weight) for value, weight in link.weights.items()]
    ways = [step**depth]
    for k in range(1, size):
        longer = sum(weight * ways[k - value] for value, weight in terms if value <= k) // step
        ways.append(longer - cut.weights.get(k, 0) * scale)
    stop = (whole - going) * link.denominator // common
    weights = {total: weight // step * stop for total, weight in enumerate(ways) if weight}
    return _trimmed(Chances(weights, step**depth, (depth * min(link.weights), FAR)), work)


def _of_plain_dice(amount: int, low: int, sides: int, work: Work) -> Chances:
    """Three terms give each total from earlier ones, however many sides there are.

    P = ((1 - x^s) / (1 - x))^n solves (1 - x)(1 - x^s) P' = n (1 - s x^(s-1) + (s-1) x^s) P, and
    this compares the coefficients of x^k. The upper half mirrors the lower.
    """
    size = amount * (sides - 1) + 1
    bits = amount * sides.bit_length()
    work.spend(CALL + size * (keeping(bits // 2) + 2 * multiplying(bits, 0)))
    ways = [0] * sides + [1]  # the zeros stand for the totals below the lowest
    for k in range((size - 1) // 2):
        ways.append(
            (
                (amount + k) * ways[-1]
                + (k + 1 - sides - amount * sides) * ways[k + 1]
                + (amount * (sides - 1) + sides - k) * ways[k]
            )
            // (k + 1)
        )
    del ways[:sides]
    ways += ways[: size // 2][::-1]
    return Chances(dict(enumerate(ways, amount * low)), sides**amount)


def _by_recurrence(one: Chances, amount: int, work: Work) -> Chances:
    """J. C. P. Miller's rule for a power of a series: P = Q^n solves Q P' = n Q' P.

    It goes up from the lowest total, so for exploding dice it can stop when little is left.
    """
    (low, first), *others = sorted(one.weights.items())
    terms = [(value - low, weight) for value, weight in others]
    size = amount * (max(one.weights) - low) + 1
    bits = amount * one.bits
    each = len(terms) * (2 + multiplying(bits, one.bits)) + dividing(bits, one.bits) + keeping(bits)
    stops_early = _rises_without_end(one)
    mean = amount * sum(offset * weight for offset, weight in terms) // one.denominator
    work.foresee((mean if stops_early else size) * each)
    work.spend(CALL + 3 * multiplying(bits, bits))
    denominator = one.denominator**amount
    ways = [first**amount]
    unlisted = sum(one.weights.values()) ** amount - ways[0]
    for k in range(1, size):
        if stops_early and work.is_negligible(unlisted, denominator):
            break
        work.spend(each)
        total = sum(((amount + 1) * j - k) * weight * ways[k - j] for j, weight in terms if j <= k)
        ways.append(total // (k * first))
        unlisted -= ways[-1]
    rest = None
    if one.rest:
        least, most = one.extent
        ends = [one.rest[0] + (amount - 1) * least, one.rest[1] + (amount - 1) * most]
        rest = hull([*ends, amount * low + len(ways)] if unlisted else ends)
    weights = {total: weight for total, weight in enumerate(ways, amount * low) if weight}
    return settled(weights, denominator, rest)


def _by_packing(left: Chances, right: Chances, work: Work) -> dict[int, int] | None:
    """Writes each side's weights as the digits of one long number, and multiplies the two.

    None where taking the outcomes pair by pair is less work.
    """
    pairs = len(left.weights) * len(right.weights)
    if pairs < CALL or left.handling or right.handling:
        return None
    bits = left.bits + right.bits
    width = bits // 8 + 1
    ranges = [range(min(side.weights), max(side.weights) + 1) for side in (left, right)]
    sizes = [values.stop - values.start for values in ranges]
    steps = multiplying(*(8 * width * size for size in sizes)) + 2 * sum(sizes) * keeping(2 * bits)
    if steps > pairs * (1 + multiplying(left.bits, right.bits)):
        return None
    work.spend(steps)
    product = 1
    for side, values in zip((left, right), ranges, strict=True):
        digits = (side.weights.get(value, 0).to_bytes(width, "little") for value in values)
        product *= int.from_bytes(b"".join(digits), "little")
    packed = product.to_bytes(width * sum(sizes), "little")
    return {
        total: weight
        for total, at in enumerate(range(0, len(packed), width), ranges[0][0] + ranges[1][0])
        if (weight := int.from_bytes(packed[at : at + width], "little"))
    }


def _rises_without_end(chances: Chances) -> bool:
    if not chances.rest or not chances.weights:
        return False
    return bool(min(chances.weights) <= chances.rest[0] and max(chances.weights) < chances.rest[1])


def _trimmed(chances: Chances, work: Work) -> Chances:
    """Moves the highest totals to the rest, while all together they are negligible."""
    if not chances.rest or not _rises_without_end(chances):
        return chances
    work.spend(len(chances.weights) * (3 + 4 * chances.handling))
    low, high = chances.rest
    weights, cut = dict(chances.weights), 0
    for total in sorted(weights, reverse=True):
        cut += weights[total]
        if not work.is_negligible(cut, chances.denominator):
            break
        low = min(low, total)
        del weights[total]
    return Chances(weights, chances.denominator, (low, high))
