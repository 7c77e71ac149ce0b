"""Lowwater: four salvage crews contest a tidal flat."""

from rollbook.games.lowwater.game import Lowwater

__all__ = ["Lowwater"]
