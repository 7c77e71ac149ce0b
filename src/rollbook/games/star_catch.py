"""Star Catch: stars fall at random places and speeds. The seed is threaded through the model."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rollbook.chance import lcg_seed, rnd, rnd_percent, rnd_pick, rnd_range
from rollbook.engine.drawing import Circle, Polygon, Rect, Shape, Text
from rollbook.engine.program import Press, Program, Release, Tick, TickGame
from rollbook.streams.arguments import check_bound

WIDTH, HEIGHT, RATE = 640, 480, 60
RIM = 420  # how far down the basket's rim is
HALF_BASKET, REACH, TOP_SPEED = 40, 52, 10
LANES = range(80, WIDTH - 79, 80)
SLOWEST_FALL, FLASH_TICKS = 150, 30


class Star(NamedTuple):
    x: int
    born: int
    """The tick on which it comes into the sky."""
    lands: int
    """The tick on which it reaches the rim."""
    gold: bool


class Catch(NamedTuple):
    x: int
    tick: int
    points: int


class Model(NamedTuple):
    seed: int
    last_tick: int
    tick: int = 0
    held: tuple[str, ...] = ()
    basket: int = WIDTH // 2
    speed: int = 0
    stars: tuple[Star, ...] = ()
    next_star: int = 1
    lane: int = WIDTH // 2
    score: int = 0
    streak: int = 0
    catch: Catch | None = None


def init(seed: int, seconds: int) -> Model:
    return Model(seed, last_tick=seconds * RATE)


def update(message: Tick | Press | Release, model: Model) -> Model:
    if isinstance(message, Tick):
        model = _move_basket(model, message.number)
        if model.tick == model.next_star:
            model = _add_star(model)
        for star in model.stars:
            if star.lands == model.tick:
                model = _land(star, model)
        return model
    others = tuple(key for key in model.held if key != message.key)
    return model._replace(held=(*others, message.key) if isinstance(message, Press) else others)


def _move_basket(model: Model, tick: int) -> Model:
    wanted = 0 if not model.held else TOP_SPEED if model.held[-1] == "right" else -TOP_SPEED
    speed = model.speed + max(-2, min(2, wanted - model.speed))
    basket = max(HALF_BASKET, min(WIDTH - HALF_BASKET, model.basket + speed))
    return model._replace(tick=tick, basket=basket, speed=speed)


def _add_star(model: Model) -> Model:
    """Nothing that the player does reaches the seed, so one board has one sky for everybody."""
    seed, lane = rnd_pick(model.seed, LANES, previous=model.lane)
    seed, nudge = rnd(seed, 61)
    seed, gold = rnd_percent(seed, 12)
    seed, fall = rnd_range(seed, 60, 85) if gold else rnd_range(seed, 100, SLOWEST_FALL)
    seed, rest = rnd_range(seed, 22, 36)
    # Landings leave time to run between them, less as the clock runs down, so all can be caught.
    gap = abs(lane - model.lane) // TOP_SPEED + rest - 14 * model.tick // model.last_tick
    lands = model.tick + gap + SLOWEST_FALL
    star = Star(lane + nudge - 30, lands - fall, lands, gold)
    in_sight = tuple(old for old in model.stars if _height(old, model.tick) < HEIGHT)
    added = (star,) if star.lands < model.last_tick else ()
    return model._replace(seed=seed, stars=in_sight + added, next_star=model.tick + gap, lane=lane)


def _land(star: Star, model: Model) -> Model:
    if abs(star.x - model.basket) > REACH:
        return model._replace(streak=0)
    points = (5 if star.gold else 1) * _multiplier(model)
    return model._replace(
        stars=tuple(other for other in model.stars if other != star),
        score=model.score + points,
        streak=model.streak + 1,
        catch=Catch(star.x, model.tick, points),
    )


def _multiplier(model: Model) -> int:
    return min(4, 1 + model.streak // 4)


def _height(star: Star, tick: int) -> int:
    return RIM * (tick - star.born) // (star.lands - star.born)


def check(model: Model) -> None:
    assert HALF_BASKET <= model.basket <= WIDTH - HALF_BASKET, "the basket left the field"
    assert 0 <= model.streak <= model.score, "a catch scored nothing"


WHITE, GOLD, PALE, DIM = 0xF4F6FF, 0xFFC94A, 0xAAB6E8, 0x4A5591
POINTS = ((0, -17), (5, -6), (16, -5), (8, 3), (10, 14), (0, 8))
STAR = (*POINTS, *((-x, y) for x, y in POINTS[-2:0:-1]))
HILLS = ((0, 0), (0, -70), (130, -118), (290, -52), (470, -104), (WIDTH, -60), (WIDTH, 0))
BASKET = ((-HALF_BASKET, 0), (HALF_BASKET, 0), (HALF_BASKET - 11, 30), (11 - HALF_BASKET, 30))


def _night() -> Iterator[Shape]:
    for band in range(8):
        yield Rect(0, 60 * band, WIDTH, 60, 0x0B1030 + 0x020204 * band)
    for speck in range(20):
        yield Circle(32 * speck + 11, 50 + lcg_seed(speck) % 340, 1, DIM)
    yield Circle(548, 112, 26, 0x39447E)
    yield Polygon(0, HEIGHT, HILLS, 0x111638)
    yield Rect(0, RIM + 30, WIDTH, HEIGHT - RIM - 30, 0x090C22)


NIGHT = tuple(_night())
TITLE = (
    *NIGHT,
    Polygon(WIDTH // 2, 112, tuple((2 * x, 2 * y) for x, y in STAR), GOLD),
    Text(WIDTH // 2, 196, "Star Catch", 54, WHITE),
    Text(WIDTH // 2, 262, "Move the basket with the arrow keys, or A and D.", 17, PALE),
    Text(WIDTH // 2, 290, "Gold stars are worth five. A streak multiplies every catch.", 17, PALE),
)


def view(model: Model) -> Iterator[Shape]:
    yield from NIGHT
    for star in model.stars:
        y = _height(star, model.tick)
        if star.lands > model.tick:
            tail = ((-6, 0), (6, 0), (0, _height(star, model.tick - 16) - y))
            yield Polygon(star.x, y, tail, 0x6B5A3A if star.gold else 0x323C78)
            yield Polygon(star.x, y, STAR, GOLD if star.gold else WHITE)
        else:
            yield Polygon(star.x, y, STAR, DIM)
    age = model.tick - model.catch.tick if model.catch else FLASH_TICKS
    yield Polygon(model.basket, RIM, BASKET, 0xC9703A)
    yield Rect(model.basket - 45, RIM - 4, 90, 10, WHITE if age < 6 else 0xF0A35E, corner=5)
    if model.catch and age < FLASH_TICKS:
        yield Text(model.catch.x, RIM - 24 - age, f"+{model.catch.points}", 20, GOLD)

    left = model.last_tick - model.tick
    yield Rect(0, 0, WIDTH * left // model.last_tick, 4, GOLD if left < 10 * RATE else DIM)
    yield Text(WIDTH - 18, 30, f"{-(-left // RATE)} s", 20, PALE, "right")
    yield Text(18, 30, str(model.score), 28, WHITE, "left")
    if _multiplier(model) > 1:
        yield Text(18, 58, f"streak {model.streak}  ×{_multiplier(model)}", 16, GOLD, "left")
    if not left:
        yield Text(WIDTH // 2, 180, "Time!", 28, PALE)
        yield Text(WIDTH // 2, 240, f"Score: {model.score}", 54, GOLD)


@dataclass(frozen=True)
class StarCatch(TickGame):
    name = "star-catch"
    version = 1
    program = Program[Model](
        init,
        update,
        view,
        over=lambda model: model.tick == model.last_tick,
        score=lambda model: model.score,
        check=check,
        keys=("left", "right"),
        title=TITLE,
        size=(WIDTH, HEIGHT),
        rate=RATE,
    )
    seconds: int = 60

    def __post_init__(self) -> None:
        check_bound(self.seconds, "seconds")
