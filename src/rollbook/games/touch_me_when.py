"""Touch-me-When: tap when the two shapes match. Each pair is asked for with `generate`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rollbook.chance import Generator, constant, generate, map2, uniform, weighted
from rollbook.engine.drawing import Circle, Polygon, Rect, Shape, Text
from rollbook.engine.program import Click, Next, Press, Program, Release, Tick, TickGame
from rollbook.streams.arguments import check_bound

WIDTH, HEIGHT, RATE = 640, 480, 60
FORMS = ("circle", "square", "triangle", "diamond")
# No two differ only as red does from green.
COLOURS = {"orange": 0xE69F00, "sky": 0x56B4E9, "red": 0xB3261E, "navy": 0x23306B}
FULL_MARKS, PENALTY = 100, 50
TOO_SOON = 8  # ticks. Nobody sees a pair so quickly, so such a tap was late for the one before


class Card(NamedTuple):
    form: str
    colour: str


class Spawned(NamedTuple):
    """The message that brings a new pair."""

    pair: tuple[Card, Card]


def _partner(card: Card) -> Generator[tuple[Card, Card]]:
    """Chance alone would match one pair in 16, so matches and near misses are dealt on purpose."""
    form = uniform([each for each in FORMS if each != card.form])
    colour = uniform([each for each in COLOURS if each != card.colour])
    kinds = [
        constant(card),
        map2(Card, constant(card.form), colour),
        map2(Card, form, constant(card.colour)),
        map2(Card, form, colour),
    ]
    return weighted(kinds, [7, 5, 5, 3]).and_then(lambda kind: kind).map(lambda it: (card, it))


round_generator = map2(Card, uniform(FORMS), uniform(list(COLOURS))).and_then(_partner)


class Model(NamedTuple):
    pairs: int
    dealt: int = 0
    pair: tuple[Card, Card] | None = None
    age: int = 0
    """Ticks since the pair was dealt."""
    points: int | None = None
    """What tapping on this pair scored."""
    score: int = 0
    matches: int = 0
    hits: int = 0
    slips: int = 0


def init(seed: int, pairs: int) -> Model:
    return Model(pairs)


def update(message: Tick | Press | Release | Click | Spawned, model: Model) -> Next[Model]:
    match message:
        case Tick() if model.age + 1 == RATE and model.dealt < model.pairs:
            return model, generate(Spawned, round_generator)
        case Tick():
            return model._replace(age=model.age + 1)
        case Spawned(pair):
            matches = model.matches + (pair[0] == pair[1])
            return model._replace(
                pair=pair, dealt=model.dealt + 1, age=0, points=None, matches=matches
            )
        case Press() | Click() if model.pair and model.points is None and model.age >= TOO_SOON:
            hit = model.pair[0] == model.pair[1]
            points = FULL_MARKS + TOO_SOON - model.age if hit else -PENALTY
            return model._replace(
                points=points,
                score=model.score + points,
                hits=model.hits + hit,
                slips=model.slips + (not hit),
            )
    return model


def over(model: Model) -> bool:
    return model.age == RATE


def check(model: Model) -> None:
    assert model.hits <= model.matches <= model.dealt <= model.pairs, "a pair was counted twice"
    assert model.hits + model.slips <= model.dealt, "a pair took two taps"


TABLE, PAPER, PALE, GOOD, BAD = 0x17323A, 0xFBF6EA, 0x9DBFC4, 0x5FD6A0, 0xFF8A7A
MIDDLE = WIDTH // 2
BACKDROP = Rect(0, 0, WIDTH, HEIGHT, TABLE)


def _card(card: Card, x: int, y: int, size: int, edge: int) -> Iterator[Shape]:
    yield Rect(x - size - 6, y - size - 6, 2 * size + 12, 2 * size + 12, edge, corner=24)
    yield Rect(x - size, y - size, 2 * size, 2 * size, PAPER, corner=18)
    r, colour = size * 3 // 5, COLOURS[card.colour]
    if card.form == "circle":
        yield Circle(x, y, r, colour)
    elif card.form == "square":
        yield Rect(x - r + 5, y - r + 5, 2 * r - 10, 2 * r - 10, colour, corner=6)
    elif card.form == "triangle":
        yield Polygon(x, y, ((0, -r), (r + 4, r - 6), (-r - 4, r - 6)), colour)
    else:
        yield Polygon(x, y, ((0, -r - 8), (r - 6, 0), (0, r + 8), (6 - r, 0)), colour)


TITLE = (
    BACKDROP,
    Text(MIDDLE, 100, "Touch-me-When", 50, PAPER),
    *_card(Card("triangle", "orange"), MIDDLE - 76, 232, 60, GOOD),
    *_card(Card("triangle", "orange"), MIDDLE + 76, 232, 60, GOOD),
    Text(MIDDLE, 352, "Click or press Space when both shape and colour match.", 17, PALE),
    Text(MIDDLE, 380, f"The quicker, the more it scores. A wrong tap costs {PENALTY}.", 17, PALE),
)


def view(model: Model) -> Iterator[Shape]:
    yield BACKDROP
    if over(model):
        yield Text(MIDDLE, 200, f"Score: {model.score}", 54, PAPER)
        tally = f"Matches found: {model.hits} of {model.matches}.   Wrong taps: {model.slips}."
        yield Text(MIDDLE, 270, tally, 18, PALE)
        return
    yield Text(24, 36, str(model.score), 28, PAPER, "left")
    yield Text(WIDTH - 24, 36, f"{model.dealt} / {model.pairs}", 20, PALE, "right")
    yield Rect(MIDDLE - 240, 376, 480 * (RATE - model.age) // RATE, 6, PALE, corner=3)
    if model.pair is None:
        yield Text(MIDDLE, 230, "Get ready", 40, PAPER)
        return
    edge = TABLE if model.points is None else GOOD if model.points > 0 else BAD
    size = min(110, 80 + 6 * model.age)  # it swells as it lands, so a repeat is seen to be new
    yield from _card(model.pair[0], MIDDLE - 130, 225, size, edge)
    yield from _card(model.pair[1], MIDDLE + 130, 225, size, edge)
    if model.points is not None:
        yield Text(MIDDLE, 426, f"{model.points:+}", 34, edge)


@dataclass(frozen=True)
class TouchMeWhen(TickGame):
    name = "touch-me-when"
    version = 1
    program = Program[Model](
        init,
        update,
        view,
        over=over,
        score=lambda model: model.score,
        check=check,
        keys=("space",),
        clicks=True,
        title=TITLE,
        size=(WIDTH, HEIGHT),
        rate=RATE,
    )
    pairs: int = 40

    def __post_init__(self) -> None:
        check_bound(self.pairs, "pairs")
