"""Backup, restore and the move to PostgreSQL."""
