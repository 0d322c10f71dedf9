"""Replies as runs of styled text, cut into messages. Each platform only has to draw them."""
