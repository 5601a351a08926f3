# What does not compile, or need not.
import numpy as np

# %% try
try:  # xvm: refused
    print(1)
except ValueError:
    print(2)
# %% yield
def numbers(): yield 1  # xvm: refused
print(sum(numbers()))
# %% eval
print(eval("1"))  # xvm: refused
# %% exec
exec("x = 1")  # xvm: refused
# %% a file
with open(__file__) as file:  # xvm: refused
    print(len(file.read()))
# %% a file through NumPy
print(np.fromfile(__file__, dtype=np.uint8).size)  # xvm: refused
# %% the clock
import time; print(time.time() > 0)  # xvm: refused
# %% another module
import os; print(os.getpid() > 0)  # xvm: refused
# %% the dynamic import
print(__import__("math").pi)  # xvm: refused
# %% the globals as a dict
print(len(globals()) > 0)  # xvm: refused
# %% a string that grows
text = ""
for k in range([3][0]): text += str(k)  # xvm: same or refused
print(text)
# %% a string made from a number
print(len(str([123][0])))  # xvm: same or refused
# %% async
async def f(): return 1  # xvm: refused
f().close()
# %% a literal beyond 64 bits
print(100000000000000000000)  # xvm: raises OverflowError
# %% an unknown name
print(undefined)  # xvm: same or refused
# %% an unknown attribute
print([1].size)  # xvm: same or refused
# %% an unknown function of NumPy
print(np.no_such_function(1))  # xvm: same or refused
# %% too many arguments
def f(x):
    return x
print(f(1, 2))  # xvm: same or refused
# %% a missing argument
def f(x, y):
    return x
print(f(1))  # xvm: same or refused
# %% an argument given twice
def f(x):
    return x
print(f(1, x=2))  # xvm: same or refused
# %% an unknown keyword
print(np.zeros(3, kind=1))  # xvm: same or refused
# %% a call of a number
x = 2
print(x(3))  # xvm: same or refused
# %% a list plus a number
print([1] + 1)  # xvm: same or refused
# %% a float as a bound
for k in range(10 / 2):  # xvm: same or refused
    print(k)
# %% a float as an index
print(np.ones(3)[1.0])  # xvm: same or refused
# %% too many indexes
print(np.ones(3)[0, 0])  # xvm: same or refused
# %% a store in a tuple
t = (1, 2)
t[0] = 3  # xvm: same or refused
# %% a tuple of the wrong length
a, b = 1, 2, 3  # xvm: same or refused
# %% an order of complex numbers
print(1j < 2j)  # xvm: same or refused
# %% bits of floats
print(1.0 & 1)  # xvm: same or refused
# %% floats added into ints
a = np.arange(3)
a += 0.5  # xvm: refused
# %% bools subtracted
print(np.ones(2, bool) - np.ones(2, bool))  # xvm: same or refused
# %% a list as a key
print({[1]: 2})  # xvm: same or refused
# %% half precision
print(np.ones(2, dtype=np.float16))  # xvm: refused
# %% an array of objects
print(np.array([None, 1]))  # xvm: refused
# %% seven axes
print(np.ones((1,) * 7).ndim)  # xvm: refused
# %% a tuple that grows without bound
t = ()
for k in range([3][0]): t = t + (k,)  # xvm: same or refused
print(t)
# %% a list that nests without bound
a = [1]
for k in range([3][0]): a = [a]
print(a)  # xvm: same or refused
# %% a list that holds itself
a = []
a.append(a)  # xvm: same or refused
print(len(a))
# %% recursion whose types grow without bound
def wrap(x, n): return 0 if n == 0 else wrap((x, x), n - 1)  # xvm: same or refused
print(wrap(1, [3][0]))
# %% a tuple of pairs as keywords
print(dict(**(("a", 2),)))  # xvm: refused
