"""Changing the FAQ: edits, commits, the history and undo."""
