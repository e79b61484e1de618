"""`greenroom mcp`: a running stage as the tools of a Model Context Protocol server. It needs the extra `mcp`."""
