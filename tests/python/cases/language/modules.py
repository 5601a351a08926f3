# The program's own modules.

# %% a module runs once, when it is first imported
print("before")
import _units
import _units as again
print(_units.METRE, again.convert(2), _units.calls)
# %% a name that is imported keeps its value
from _units import calls, convert
import _units
convert(1)
print(calls, _units.calls)
# %% a module's global is set from outside
import _units
_units.METRE = 1000
print(_units.convert(2))
# %% each module has its own globals
from _units import convert
METRE = 5
print(convert(1), METRE)
# %% a star import takes the public names
from _units import *
print(convert(METRE))
# %% an import in a function runs when it is reached
def late():
    import _units
    return _units.METRE
print("before")
for k in range(3):
    if k:
        print(late())
# %% a package
import _geometry
import _geometry.shapes as shapes
from _geometry.shapes import Square
print(_geometry.area(Square(2)), shapes.Square(1.5).side, _geometry.shapes.SIDES)
# %% an error in a module
import _units
print(_units.inverse(2))
print(_units.inverse(0))
# %% a name that the module lacks
from _units import missing  # xvm: refused
# %% a module that does not exist
import no_such_module  # xvm: refused
print(no_such_module.value)
