"""Measures how well an FAQ is answered, and finds its weak spots."""
