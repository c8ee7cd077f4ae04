"""Starts Naive Bayes Studio."""

from nbgui.launch import run

if __name__ == "__main__":
    run()
