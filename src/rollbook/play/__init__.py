"""Playing in a terminal or a window, and looking back at what was played."""
