"""Offering the tools to a client."""

from importlib.metadata import version
from typing import Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError, UnexpectedToolError
from mcp.types import CallToolResult, InputRequiredResult, ToolAnnotations

from greenroom.base.errors import GreenroomError, unknown
from greenroom.mcp_server import descriptions
from greenroom.mcp_server.tools import Tools
from greenroom.stage.live import LiveStage

_READ_ONLY = ("state", "picture")


class ToolServer(MCPServer[None]):
    """The tools of one stage. Its `run` method serves them on standard input and output until the input ends."""

    def __init__(self, live: LiveStage, viewer: str) -> None:
        instructions = descriptions.instructions(viewer)
        super().__init__("greenroom", instructions=instructions, version=version("greenroom"), log_level="WARNING")
        self._live, tools = live, Tools(live, viewer)
        for name, description in descriptions.of_tools(live.model).items():
            hints = ToolAnnotations(read_only_hint=name in _READ_ONLY, destructive_hint=False, open_world_hint=False)
            self.add_tool(getattr(tools, name), description=description, annotations=hints, structured_output=False)

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[None, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        """Left alone, the package would ignore a misspelt argument, and keep our errors' words from the model."""
        known = {tool.name: tool.input_schema.get("properties", {}) for tool in await self.list_tools()}
        if name not in known:
            raise ToolError(str(unknown("tool", name, known)))
        for argument in arguments:
            if argument not in known[name]:
                raise ToolError(str(unknown("argument", argument, known[name])))
        try:
            return await super().call_tool(name, arguments, context)
        except UnexpectedToolError as error:
            if isinstance(error.__cause__, GreenroomError):
                raise ToolError(self._with_choices(str(error.__cause__))) from None
            raise

    def _with_choices(self, message: str) -> str:
        """A model does not mistype but guesses, so the nearest spelling is seldom what it meant."""
        for kind, names in descriptions.choices_by_kind(self._live).items():
            if f"unknown {kind} '" in message:
                return f"{message.rpartition('; ')[0]}; choose from {names}"
        return message
