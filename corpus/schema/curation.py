"""Tables for curating from a chat."""
