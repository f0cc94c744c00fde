"""`python -m director.commands` is the `director` command."""

import sys

from director.commands import main

sys.exit(main())
