"""Answering from the live FAQ: who is answered, what is remembered, and what may be sent."""
