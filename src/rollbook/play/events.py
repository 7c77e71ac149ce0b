"""Reading the window's events."""

from __future__ import annotations

import pygame


def key_of(event: pygame.Event, kind: int) -> str | None:
    return pygame.key.name(event.key) if event.type == kind else None


def closes(event: pygame.Event) -> bool:
    return event.type == pygame.QUIT or key_of(event, pygame.KEYDOWN) == "escape"


def is_click(event: pygame.Event) -> bool:
    return event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT
