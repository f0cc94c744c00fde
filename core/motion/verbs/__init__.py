"""What each verb asks of the body, one module a family."""
