"""Loopback stand-ins for Slack and Telegram that enforce the real services' limits."""
