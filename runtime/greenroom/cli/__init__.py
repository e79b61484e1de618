"""The command line. Each command checks its arguments and calls a lower package, which it imports only when it runs."""

from greenroom.cli.app import main

__all__ = ["main"]
