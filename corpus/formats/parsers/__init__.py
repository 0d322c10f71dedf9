"""Fetching and parsing, within limits: JSON, YAML, sheets and archives. No FAQ logic."""


class ParseError(Exception):
    """Its arguments are the problem and, if known, the place. `Source` adds the file's name."""
