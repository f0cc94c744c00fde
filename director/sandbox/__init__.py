"""The sandbox: any look, in any style, doing anything."""
