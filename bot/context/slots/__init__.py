"""Answers that vary by a value, such as an office: finding it, and carrying it on."""
