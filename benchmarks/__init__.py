"""Repeatable measurements. Each is run as `python -m benchmarks.NAME DATA` and prints Markdown."""

import os

# As in the `faqtotum` command. It must be set before NumPy loads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
