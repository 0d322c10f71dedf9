"""Entries: their values, their rules, who may read them, and reading them from the database."""
