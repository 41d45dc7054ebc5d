"""Time PDF, DOCX and HTML files through submax, against the libraries that read them for it."""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import mammoth
import markdownify
import pypdfium2

import submax
from submax.evaluation.report import markdown

QUERY = "What are the limits, and how are they set?"


def pdf_text(path: Path) -> str:
    return "\n".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path))


def docx_text(path: Path) -> str:
    """As mammoth's authors advise for Markdown: to HTML first, and from there with another library."""
    return markdownify.markdownify(mammoth.convert_to_html(path, convert_image=lambda _: []).value)


def html_text(path: Path) -> str:
    return markdownify.markdownify(path.read_text("utf-8", "replace"))


LIBRARIES = {".pdf": pdf_text, ".docx": docx_text, ".html": html_text}


def least_seconds(calls: list[Callable[[], object]], turns: int, clock: Callable[[], float]) -> list[float]:
    """The best time of each call. They take turns, so that a busy moment falls on all alike."""
    best = [float("inf")] * len(calls)
    for _ in range(turns):
        for index, call in enumerate(calls):
            start = clock()
            call()
            best[index] = min(best[index], clock() - start)
    return best


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.files", description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help=", ".join(LIBRARIES))
    parser.add_argument("--turns", type=int, default=5, help="default: %(default)s")
    parser.add_argument("--cpu", action="store_true", help="count the time of all cores, for a busy machine")
    arguments = parser.parse_args()
    if unknown := [path for path in arguments.files if path.suffix not in LIBRARIES]:
        parser.error(f"{unknown[0]} does not end in one of {', '.join(LIBRARIES)}")

    compressor, lines = submax.Compressor(), []
    for path in arguments.files:
        compress = partial(compressor.compress, path, QUERY, ratio=0.2)
        tokens = compress().original_tokens  # and the model is loaded
        calls = [partial(LIBRARIES[path.suffix], path), partial(submax.read, path), compress]
        alone, *ours = least_seconds(
            calls, arguments.turns, time.process_time if arguments.cpu else time.perf_counter
        )
        times = (f"{1000 * seconds:,.0f} ({seconds / alone:.2f}x)" for seconds in ours)
        lines.append([path.name, f"{tokens:,}", f"{1000 * alone:,.0f}", *times])
    print(markdown(["File", "Tokens", "Libraries alone, ms", "`read`, ms", "`compress`, ms"], lines))


if __name__ == "__main__":
    main()
