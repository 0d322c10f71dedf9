"""A message's way through `serve`: receiver, inbox, inbox worker, outbox, outbox worker."""
