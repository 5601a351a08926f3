"""The modules that a Python program can import."""
