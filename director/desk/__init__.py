"""The desk's state and logic, apart from its widgets."""
