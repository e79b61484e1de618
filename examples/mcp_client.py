"""Directs a stage through `greenroom mcp`, as an agent would, and saves the picture that it gets back."""

import asyncio
import base64
import os
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters


async def main():
    server = StdioServerParameters(command=sys.executable, args=["-m", "greenroom", "mcp"], env=dict(os.environ))
    async with Client(server) as stage:
        await stage.call_tool("cast", {"character": "Tom", "like": "frank"})
        ended = await stage.call_tool("speak", {"character": "Tom", "text": "[happy] I got the job!"})
        print(ended.content[0].text)
        picture = await stage.call_tool("picture", {})
        Path("stage.jpg").write_bytes(base64.b64decode(picture.content[0].data))


asyncio.run(main())
