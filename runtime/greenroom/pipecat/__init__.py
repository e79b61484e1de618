"""`CharacterVideo` gives a Pipecat pipeline's speech a face and a body. It needs the extra `pipecat`."""

from importlib.util import find_spec

from greenroom.base.command_lines import install_line

if find_spec("pipecat") is None:
    raise ModuleNotFoundError(
        f"greenroom.pipecat needs the optional extra `pipecat`; run {install_line('pipecat')}", name="pipecat"
    )

from greenroom.pipecat.processor import CharacterVideo

__all__ = ["CharacterVideo"]
