"""The motion library."""

import typer

motions = typer.Typer(help="Import, list and order captured motion.")
