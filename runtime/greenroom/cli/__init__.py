"""The command line: arguments in, one call down. Commands import what they need when they run."""

from greenroom.cli.app import main

__all__ = ["main"]
