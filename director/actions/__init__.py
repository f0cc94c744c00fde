"""The handlers for the desk's keys, one module a group. Each calls `Production` and shows the result."""
