"""What awkward files cost to read: each at two sizes, in a process of its own under a memory cap.

A cost that the size warrants grows about fourfold from the smaller file to the larger.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.common import machine, print_table

_MEMORY_CAP = 1_000_000_000
_SECONDS = 60
_READER = """
import resource, sys, time
import bs4, chardet, clevercsv, html5lib, markdownify, yaml
from corpus.errors import FaqtotumError
from corpus.formats import read_faq
read_faq("warm.csv", content=b"q,a\\nWhy?,<b>So</b> it is")
start = time.process_time()
try:
    outcome = f"{len(read_faq(sys.argv[1]).faq.entries):,} read"
except FaqtotumError:
    outcome = "refused"
seconds = time.process_time() - start
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(f"{seconds:.2f} s, {int(peak.split()[1]) / 1000:.0f} MB, {outcome}")
"""


def _repeated(head: str, piece: str, tail: str = "") -> Callable[[int], str]:
    return lambda size: head + piece * (size // len(piece)) + tail


def _distinct_keys(size: int) -> str:
    return json.dumps([{"q": "Why?", "a": "So", f"k{n}": "x"} for n in range(size // 40)])


def _wide_header(size: int) -> str:
    return "q,a" + ",x" * (size // 16) + "\nWhy?,So" * (size // 9)


def _plain_yaml(size: int) -> str:
    return "".join(f"service{n}:\n  image: app\n  ports: [80, 443]\n" for n in range(size // 46))


# What it is: its suffix, the smaller size, and its text at a size.
_CASES: dict[str, tuple[str, int, Callable[[int], str]]] = {
    "A question of repeated `<b>`": (".csv", 60_000, _repeated("q,a\n", "<b>", ",So")),
    "An answer of repeated `<b>`": (".csv", 60_000, _repeated("q,a\nWhy?,", "<b>")),
    "An answer of repeated `<p>`": (".csv", 60_000, _repeated("q,a\nWhy?,x", "<p>", "x")),
    "An answer of unmatched tags": (".csv", 60_000, _repeated("q,a\nWhy?,", "<x>y</b>")),
    "A page of unmatched tags": (".html", 60_000, _repeated("<h2>Why is it?</h2>", "<x>y</b>")),
    "A .qna line of half links": (".qna", 60_000, _repeated("# ? Why\n", "[a](")),
    "A wide header over short rows": (".csv", 60_000, _wide_header),
    "JSON objects with distinct keys": (".json", 36_000, _distinct_keys),
    "YAML of short values": (".yaml", 2_000_000, _repeated("", "- a\n")),
    "YAML of settings": (".yaml", 2_000_000, _plain_yaml),
    "JSON of empty objects": (".json", 8_000_000, _repeated("[", "{},", "{}]")),
}


def _limit() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_CAP, _MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (_SECONDS, _SECONDS))


def _cost(file: Path) -> str:
    done = subprocess.run(
        [sys.executable, "-c", _READER, str(file)],
        cwd=file.parent,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each thread reserves address space
        preexec_fn=_limit,
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode < 0:
        return f"over {_SECONDS} s, or killed"
    return done.stdout.strip() or done.stderr.strip().rpartition("\n")[2][:60]


def _rows(folder: Path, words: str) -> Iterator[list[object]]:
    for name, (suffix, size, write) in _CASES.items():
        if words in name:
            row: list[object] = [name]
            for each in (size, 4 * size):
                file = folder / f"faq{suffix}"
                file.write_text(write(each), encoding="utf-8")
                row += [each // 1000, _cost(file)]
            yield row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", help="unused: the inputs are made up")
    parser.add_argument("--words", default="", help="only the cases with these words")
    words = parser.parse_args().words
    print(machine())
    header = ["Input", "KB", "CPU time, peak memory", "KB", "CPU time, peak memory"]
    with tempfile.TemporaryDirectory() as folder:
        print_table("Awkward files", header, _rows(Path(folder), words))


if __name__ == "__main__":
    main()
