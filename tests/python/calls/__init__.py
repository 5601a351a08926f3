"""Calls each function of xvm's NumPy on many arguments, and compares it with NumPy's own."""
