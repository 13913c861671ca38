"""`python -m whichway`."""

from whichway.cli import main

main()
