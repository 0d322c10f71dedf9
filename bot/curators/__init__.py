"""Curators' commands and experts' replies in a chat, the same on every platform.

A crash can have one message handled twice, so every effect here is safe to repeat.
"""
