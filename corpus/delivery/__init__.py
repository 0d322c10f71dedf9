"""What `serve` stores for its own work: the inbox, the outbox and its processes."""
