"""Curators' wildcard patterns, such as error codes."""
