"""The command `greenroom detect`, which prints the emotion that it reads in lines of text."""

import io
import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from typing import Annotated

import typer

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.cli import terminal


def detect(
    text: Annotated[
        str | None, typer.Argument(metavar="[TEXT]", help="A line of English. Left out, each line of standard input.")
    ] = None,
    names: Annotated[
        list[str] | None, typer.Option("--name", metavar="NAME", help="A member of the cast. Give it once for each.")
    ] = None,
) -> None:
    """Show the emotion in a line of chat, and why."""
    if text is not None and text != "-":
        _report(text, names or [])
        return
    failed = False
    for number, line in enumerate(_input_lines(), 1):
        try:
            _report(_checked(line), names or [])
        except GreenroomError as error:
            failed = True
            terminal.error(f"line {number}: {error}")
            terminal.result(json.dumps({"error": str(error)}))  # Output stays in step with input.
    if failed:
        sys.exit(terminal.BAD_INPUT)


def _report(text: str, names: list[str]) -> None:
    from greenroom.language import detector

    terminal.result(json.dumps(asdict(detector.detect(text, names))))


def _input_lines() -> Iterator[str]:
    """A line that is too long is cut just past the limit, so it is never held whole."""
    if sys.stdin is None:
        raise GreenroomError("there is no standard input; give the text as an argument")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape", newline=None)
    if sys.stdin.isatty():
        terminal.note("Type a line and press Enter. Ctrl+C ends.")
    size = limits.TEXT_CHARACTERS + 1
    while line := sys.stdin.readline(size):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = sys.stdin.readline(size)
        yield line.removesuffix("\n")


def _checked(line: str) -> str:
    if len(line) > limits.TEXT_CHARACTERS:
        raise GreenroomError(f"is over the limit of {limits.TEXT_CHARACTERS:,} characters; split it into shorter lines")
    if any(each == "\0" or "\udc80" <= each <= "\udcff" for each in line):
        raise GreenroomError("is not UTF-8 text; save the file as UTF-8")
    return line
