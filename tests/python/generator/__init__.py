"""Makes random, well-typed programs whose output under CPython is the only right one."""
