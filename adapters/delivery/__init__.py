"""A message's way through `serve`: intake, inbox, answering, outbox, sending."""
