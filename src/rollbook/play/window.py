"""Playing and watching a tick game in a window."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TextIO

import pygame

from rollbook.canonical import Json
from rollbook.engine import Match
from rollbook.engine.drawing import Frame
from rollbook.engine.program import START, TICK, TickGame
from rollbook.errors import InvalidValueError, RuleError, shown
from rollbook.play.pacing import Pacer
from rollbook.play.recording import Crash, Recorder
from rollbook.play.screen import Screen, open_screen
from rollbook.play.timeline import Timeline

ARROW_BY_LETTER = {"a": "left", "d": "right", "w": "up", "s": "down"}
SEEK_SECONDS = 5
SPEEDS = (0.25, 0.5, 1, 2, 4, 8)
WATCH_KEYS = "Space: pause    Left, Right: seek    Up, Down: speed    , . step"


def play_in_window(
    game: TickGame,
    match: Match,
    next_match: Callable[[Match, bool], Match],
    report: Callable[[Match], None],
    recorder: Recorder,
    frames: TextIO | None,
) -> None:
    """Play until the window is closed. `next_match` is told whether to keep the board."""
    with open_screen(game.name, game.program.size, frames) as screen:
        _check_keys(game.program.keys)
        while True:
            live = _Live(game, match, screen)
            with recorder.recording(match):
                finished = live.play()
                report(match)
            same_board = live.ask_again() if finished else None
            if same_board is None:
                return
            match = next_match(match, same_board)


class _Live:
    def __init__(self, game: TickGame, match: Match, screen: Screen) -> None:
        self._program, self._match, self._screen = game.program, match, screen
        self._held: dict[str, str] = {}  # the game's key for each real one that is down
        self._paused = False
        self._frame = self._view()

    def play(self) -> bool:
        """False if the player left before the end."""
        match, screen, pacer = self._match, self._screen, Pacer(self._program.rate)
        self._show(new=True)
        screen.wait()
        while not match.over:
            elapsed = screen.wait()
            events = pygame.event.get()
            if any(map(_closes, events)):
                return False
            for action in (action for event in events for action in self._actions(event)):
                self._act(action)
            ticks = 0 if self._paused else pacer.ticks_in(elapsed)
            for left in reversed(range(ticks)):
                self._act(TICK)
                if not match.over and (screen.hashes_frames or not left):
                    self._show(new=True)
            if events and not ticks:
                self._show(new=False)
        self._show(new=True)
        return True

    def ask_again(self) -> bool | None:
        """Whether to keep the board for another run. None for no other run."""
        while not _closes(event := pygame.event.wait(250)):
            if (key := _key(event, pygame.KEYDOWN)) in ("return", "enter", "r"):
                return key == "r"
            self._show(new=False)
        return None

    def _actions(self, event: pygame.Event) -> Iterator[Json]:
        keys = self._program.keys
        down, up = _key(event, pygame.KEYDOWN), _key(event, pygame.KEYUP)
        clicked = event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT
        key = down if down in keys else ARROW_BY_LETTER.get(down or "")
        if self._match.state.board is None and (clicked or down in ("space", "return", "enter")):
            yield START
            yield from (f"+{held}" for held in dict.fromkeys(self._held.values()))
        elif down and key in keys and not self._paused:
            if key not in self._held.values():
                yield f"+{key}"
            self._held[down] = key
        elif up in self._held:
            if (released := self._held.pop(up)) not in self._held.values():
                yield f"-{released}"
        elif down in ("p", "pause") and self._match.state.board is not None:
            self._paused = not self._paused
        elif clicked and self._program.clicks and not self._paused:
            yield from filter(None, [self._screen.in_game(event.pos)])

    def _act(self, action: Json) -> None:
        if self._match.over:
            return
        try:
            self._match.act(0, action)
        except Exception as error:
            # An input may be refused, as before Start; time cannot be.
            if action in (START, TICK) or not isinstance(error, RuleError):
                raise Crash(self._match, error, 0, action) from error

    def _view(self) -> Frame:
        try:
            frame: Frame = self._match.public_view()
            self._match.result()  # a log cannot be written of an end that cannot be scored
        except Exception as error:
            raise _blaming_last_action(self._match, error) from error
        return frame

    def _show(self, *, new: bool) -> None:
        if new:
            self._frame = self._view()
        if self._match.over:
            hint = "Enter: play again    R: the same board"
        elif self._match.state.board is None:
            hint = "Press Space or click to start"
        elif self._paused:
            hint = "Paused. P: go on"
        else:
            hint = "" if "p" in self._program.keys else "P: pause"
        self._screen.show(self._frame, hint, "Esc: quit")
        if new:
            self._screen.note_frame(self._match.action_count())


def _blaming_last_action(match: Match, error: Exception) -> Crash:
    """A crash in a view or a score, as that of the last action, so that replay can tell a mend."""
    entries = list(match.entries())
    if not entries:
        return Crash(match, error)
    before = match.rematch(swap=False)
    for entry in entries[:-1]:
        before.act(entry.seat, entry.action)
    return Crash(before, error, 0, entries[-1].action)


def watch_in_window(game: TickGame, timeline: Timeline, frames: TextIO | None) -> None:
    """Show a log. With `frames`, show each frame once, as fast as they come, and close."""
    with open_screen(f"{game.name} (replay)", game.program.size, frames) as screen:
        viewer = _Viewer(timeline, screen, game.program.rate)
        if frames is None:
            viewer.watch()
        else:
            viewer.show_every_frame()


class _Viewer:
    def __init__(self, timeline: Timeline, screen: Screen, rate: int) -> None:
        self._timeline, self._screen, self._rate = timeline, screen, rate
        self._paused = False
        self._speed = SPEEDS.index(1)

    def watch(self) -> None:
        timeline, screen = self._timeline, self._screen
        pygame.key.set_repeat(300, 60)
        pacer = Pacer(self._rate)
        timeline.seek(timeline.start - self._rate // 2)  # nobody wants to watch the wait
        self._show()
        screen.wait()
        while True:
            elapsed, before, events = screen.wait(), timeline.moment, pygame.event.get()
            if any(map(_closes, events)):
                return
            for event in events:
                self._obey(event)
            if not self._paused:
                timeline.seek(timeline.moment + pacer.ticks_in(elapsed, SPEEDS[self._speed]))
            if events or timeline.moment != before:
                self._show()

    def show_every_frame(self) -> None:
        timeline = self._timeline
        for moment in range(timeline.last + 1):
            if any(map(_closes, pygame.event.get())):
                return
            timeline.seek(moment)
            self._show()
            self._screen.note_frame(timeline.match.action_count())

    def _obey(self, event: pygame.Event) -> None:
        timeline, key = self._timeline, _key(event, pygame.KEYDOWN)
        leap = SEEK_SECONDS * self._rate
        moves = {"left": -leap, "right": leap, ",": -1, ".": 1}
        moves |= {"home": -timeline.last, "end": timeline.last}
        pressed = event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT
        dragged = event.type == pygame.MOUSEMOTION and event.buttons[0]
        if key in moves:
            timeline.seek(timeline.moment + moves[key])
            self._paused |= key in (",", ".")
        elif key in ("space", "p"):
            self._paused = not self._paused
        elif key in ("up", "down"):
            self._speed = max(0, min(len(SPEEDS) - 1, self._speed + (1 if key == "up" else -1)))
        elif (pressed or dragged) and (along := self._screen.along_bar(event.pos)) is not None:
            timeline.seek(round(along * timeline.last))

    def _show(self) -> None:
        timeline = self._timeline
        ended = timeline.moment == timeline.last
        status = f"{self._time(timeline.moment)} / {self._time(timeline.last)}"
        if ended and timeline.warning:
            status += f"   {timeline.warning}"
        elif self._paused or ended:
            status += f"   {'ended' if ended else 'paused'}"
        elif SPEEDS[self._speed] != 1:
            status += f"   ×{SPEEDS[self._speed]}"
        progress = timeline.moment / max(1, timeline.last)
        self._screen.show(timeline.match.public_view(), status, WATCH_KEYS, progress)
        pygame.display.set_caption(f"{timeline.match.game.name} (replay): {status}")

    def _time(self, moment: int) -> str:
        minutes, tenths = divmod(moment * 10 // self._rate, 600)
        return f"{minutes}:{tenths // 10:02}.{tenths % 10}"


def _check_keys(keys: tuple[str, ...]) -> None:
    """A name that pygame spells another way would be a key that never works."""
    for key in keys:
        try:
            spelled = pygame.key.name(pygame.key.key_code(key))
        except ValueError:
            spelled = ""
        if key == "escape":
            raise InvalidValueError("the key 'escape' closes the window; choose another")
        if key != spelled or not key:
            mend = repr(spelled) if spelled else "a name such as 'left', 'space' or 'z'"
            raise InvalidValueError(f"there is no key called {shown(key)}; use {mend}")


def _key(event: pygame.Event, kind: int) -> str | None:
    return pygame.key.name(event.key) if event.type == kind else None


def _closes(event: pygame.Event) -> bool:
    return event.type == pygame.QUIT or _key(event, pygame.KEYDOWN) == "escape"
