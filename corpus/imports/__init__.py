"""Merging a file's entries with the stored FAQ."""
