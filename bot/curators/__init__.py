"""Experts and curators at work in a chat, the same on every platform.

`gate` picks their messages out as they arrive, and `routing` acts on them. A crash can have one
message handled twice, so every effect here is safe to repeat.
"""
