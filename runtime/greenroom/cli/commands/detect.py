"""The command `greenroom detect`, which prints the emotion that it reads in lines of text."""

import io
import json
import sys
from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import Annotated, Any

import typer

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.cli import terminal

_ROOM_FOR_A_NAME = limits.NAME_CHARACTERS + len(": ")


def detect(
    text: Annotated[
        str | None, typer.Argument(metavar="[TEXT]", help="A line of English. Left out, each line of standard input.")
    ] = None,
    names: Annotated[
        list[str] | None, typer.Option("--name", metavar="NAME", help="A member of the cast. Give it once for each.")
    ] = None,
    conversation: Annotated[
        bool, typer.Option("--conversation", help='Read lines of "Name: text" as one conversation among the cast.')
    ] = False,
) -> None:
    """Show the emotion in a line of chat, and why."""
    read = _conversation_reader(names or []) if conversation else _line_reader(names or [])
    if text is not None and text != "-" and not conversation:
        terminal.result(json.dumps(read(text)))
        return
    failed = False
    for number, line in enumerate(_input_lines() if text in (None, "-") else text.splitlines(), 1):
        try:
            terminal.result(json.dumps(read(_checked(line, _ROOM_FOR_A_NAME if conversation else 0))))
        except GreenroomError as error:
            failed = True
            terminal.error(f"line {number}: {error}")
            terminal.result(json.dumps({"error": str(error)}))  # Output stays in step with input.
    if failed:
        sys.exit(terminal.BAD_INPUT)


def _line_reader(names: list[str]) -> Callable[[str], dict[str, Any]]:
    from greenroom.language import reader

    return lambda text: asdict(reader.detect(text, names))


def _conversation_reader(names: list[str]) -> Callable[[str], dict[str, Any]]:
    from greenroom.language.typed_conversation import TypedConversation

    conversation = TypedConversation(names)

    def read(line: str) -> dict[str, Any]:
        reading = conversation.read(line)
        return asdict(reading.affect) | {"to": reading.to, "others": reading.others}

    return read


def _input_lines() -> Iterator[str]:
    """A line that is too long is cut just past the limit, so it is never held whole."""
    if sys.stdin is None:
        raise GreenroomError("there is no standard input; give the text as an argument")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape", newline=None)
    if sys.stdin.isatty():
        terminal.note("Type a line and press Enter. Ctrl+C ends.")
    size = limits.TEXT_CHARACTERS + _ROOM_FOR_A_NAME + 1
    while line := sys.stdin.readline(size):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = sys.stdin.readline(size)
        yield line.removesuffix("\n")


def _checked(line: str, extra: int) -> str:
    if len(line) > limits.TEXT_CHARACTERS + extra:
        raise GreenroomError(f"is over the limit of {limits.TEXT_CHARACTERS:,} characters; split it into shorter lines")
    if any(each == "\0" or "\udc80" <= each <= "\udcff" for each in line):
        raise GreenroomError("is not UTF-8 text; save the file as UTF-8")
    return line
