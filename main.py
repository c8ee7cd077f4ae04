"""Starts Naive Bayes Studio."""

import sys

from nbgui.launch import main

if __name__ == "__main__":
    sys.exit(main())
