"""From one request to its reply, with no effects."""
