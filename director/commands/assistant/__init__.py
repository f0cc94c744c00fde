"""The MCP server: the same operations, for an assistant. A tool's docstring is what the assistant reads."""
