"""Runs a program under this Python and under xvm, and says how the two differ."""
