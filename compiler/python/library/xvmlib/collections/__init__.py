"""Python's `collections`."""

from xvmlib.collections.deques import deque
from xvmlib.collections.mappings import Counter, defaultdict
