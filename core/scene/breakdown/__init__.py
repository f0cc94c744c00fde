"""Reads a script as an assistant director does, and turns it into sets, a cast and moves.

`break_down` gives a `Breakdown`. Its `reader` takes one direction at a time: `clauses` finds the subjects,
`mentions` the things, and `acts` what is done. The language model restates the same direction from a `page`,
and `weighing` chooses between the two. `dressing`, `looks` and `moves` then stage what was read.
"""
