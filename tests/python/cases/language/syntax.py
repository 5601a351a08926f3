# What is not Python.

# %% a syntax error
print(1 +)  # xvm: refused
# %% bad indentation
if True:
print(1)  # xvm: refused
# %% return outside a function
return 1  # xvm: refused
# %% break outside a loop
break  # xvm: refused
# %% nonlocal without a variable
def f():
    nonlocal x  # xvm: refused
f()
