import numpy as np

a = np.arange(6).reshape(2, 3)
cube = np.arange(24).reshape(2, 3, 4)
line = np.array([0.5, 1.5, 2.5])

# %% shape
print(np.shape(a), np.shape(1.0), np.shape([[1, 2]]), np.ndim(a + 1), np.ndim(2))
print(np.size(cube), np.size(cube, -1), np.size(3))

# %% reshape
print(
    a.reshape(3, -1),
    np.reshape(a, [6]),
    a.reshape((3, 2), order="F"),
    np.reshape(line[::-1], (3, 1)),
)
print(np.zeros((0, 3)).reshape(3, 0, 2).shape, np.reshape(4, (1, 1)), a[:1, :1].reshape(()))
print((a * 1j).reshape(3, 2), (a * 1j)[:, ::2].reshape(2, 1, 2))


# %% reshape gives a view when NumPy does
def mark(part, shape):
    before = cube.sum()
    result = part.reshape(shape)
    print(result)
    result += 1
    print(cube.sum() != before)


for rows in (1, 2, 3, 6):
    mark(cube[:, :, :2], (rows, -1))
    mark(cube[:, :, 1:2], (rows, -1))
    mark(cube[:, ::-1, ::2], (rows, -1))
    mark(cube[::-1], (rows, -1))
    mark(cube.T, (rows, -1))

# %% reshape to another size
a.reshape(4, -1)

# %% reshape with two unknowns
a.reshape(-1, -1)

# %% ravel and flatten
a.ravel()[0] = 10
a.T.ravel()[1] = 20
a.flatten()[2] = 30
a[0, ::2].ravel()[1] = 40
print(a, a.ravel("F"), a.T.flatten(), np.ravel([[1, 2]]), np.ravel(2.0))

# %% axes
print(np.transpose(a), np.transpose(cube, (1, -1, 0)), cube.transpose(2, 0, 1).shape)
for axis in range(-1, 3):
    print(
        np.swapaxes(cube, 0, axis)[1, 1],
        np.moveaxis(cube, axis, 1)[1, 1],
        np.flip(cube, axis)[0, 0],
    )
    print(np.expand_dims(a, axis).shape)
print(np.moveaxis(cube, (0, 1), (2, 0)).shape, np.expand_dims(line, (2, 0)), np.expand_dims(1, 0))
print(np.atleast_1d(1), np.atleast_2d(line), np.atleast_3d(line).shape, np.atleast_2d(1, a))

# %% a repeated axis
np.transpose(a, (0, 0))

# %% an axis out of range
np.swapaxes(a, 0, a.shape[0])

# %% squeeze
print(
    np.squeeze(cube[:1, :, :1], 0).shape, cube[:1, :, :1].squeeze((0, 2)), np.squeeze(line[:1], 0)
)
for n in (1, 2):
    print(np.squeeze(cube[:n, :1, :n]), a[:n].squeeze().shape)

# %% squeeze of a long axis
np.squeeze(a, 0)

# %% flip
print(np.flip(a), np.flipud(a), np.fliplr(a), np.flip(cube, (0, 2))[0], np.flip(line[:0]))
for k in range(-1, 4):
    print(np.rot90(a, k))
print(np.rot90(cube, 1, (2, 1))[0])
np.flip(line)[0] = 9
print(line)

# %% concatenate
print(np.concatenate((line, a[0], [7])), np.concatenate([a, a.T.T], 1), np.concatenate(cube, -1))
print(np.concatenate((a, line), axis=None), repr(np.concatenate([line, line], dtype=np.float32)))
print(np.concatenate([np.arange(n) for n in range(4)]), np.concatenate([[1, 2], [3.5]]))
print(np.append(line, 4), np.append(a, [[6, 7, 8]], axis=0), np.append(np.array([]), a))
for axis in range(2):
    print(np.concatenate((a, a), axis))

# %% concatenate of other lengths
np.concatenate((a, a.T))

# %% concatenate of nothing
np.concatenate([line for _ in range(0)])

# %% concatenate of other numbers of axes
np.concatenate((a, line))  # xvm: refused

# %% stack
rows = [line * k for k in range(2)]
print(np.stack(rows), np.stack(rows, axis=-1), np.stack((a, a), 1), np.stack([1, 2.5]))
print(
    np.vstack(rows), np.vstack((a, line)), np.hstack(rows), np.hstack([a, a]), np.hstack((1, line))
)
print(np.column_stack(rows), np.column_stack((a.T, line)), np.dstack((a, a)))

# %% stack of other shapes
np.stack((line, line[1:]))

# %% split
left, right = np.split(cube, 2, axis=2)
left[0, 0, 0] = 99
print(cube[0, 0], right.shape, np.array_split(np.arange(7), 3), np.split(line, [1, -1, 9]))
print(np.hsplit(a, 3), np.vsplit(a, np.array([1])), np.array_split(line, 4))

# %% an uneven split
np.split(line, 2)

# %% take
print(np.take(a, [5, -2]), np.take(a, 4), np.take(a, 1, axis=1), a.take([[0, 1], [2, 2]], 1))
print(np.take(line, [-4, 7], mode="wrap"), np.take(line, [-4, 7], mode="clip"), np.take(line, []))

# %% take out of bounds
np.take(line, [3])

# %% delete
print(np.delete(line, 1), np.delete(a, [0, -1, 0], axis=1), np.delete(a, slice(0, None, 2)))
print(np.delete(line, line > 1), np.delete(a, -1, 0), np.delete(line, []))

# %% delete out of bounds
np.delete(line, 3)

# %% insert
print(np.insert(line, 0, 7), np.insert(line, 3, [7, 8]), np.insert(line, [2, 0, 2], [7, 8, 9]))
print(
    np.insert(a, 1, [7, 8], axis=1), np.insert(a, [1], [[7], [8]], axis=1), np.insert(a, -1, 2.5, 0)
)

# %% insert out of bounds
np.insert(line, 4, 0)

# %% tile and repeat
print(
    np.tile(line, 2), np.tile(line, (2, 1)), np.tile(a, 2), np.tile(a, [2, 0]).shape, np.tile(3, 2)
)
print(np.repeat(a, 2), np.repeat(a, 2, axis=0), a.repeat([1, 0, 2], 1), np.repeat(1.5, 2))
print(np.repeat(line, [2]), np.repeat(line, 0), np.resize(line, (2, 4)))

# %% negative repeats
np.repeat(line, [1, -1, 1])

# %% too few repeats
np.repeat(line, [1, 1])

# %% roll
for shift in range(-4, 5, 2):
    print(np.roll(line, shift), np.roll(a, shift), np.roll(a, shift, axis=1))
print(
    np.roll(a, (1, -1), axis=(0, 1)),
    np.roll(a, 1, (0, 1)),
    np.roll(line, (1, 1)),
    np.roll(line[:0], 1),
)

# %% pad
print(np.pad(line, 1), np.pad(a, ((1, 0), (0, 2)), constant_values=9))
print(np.pad(a, 1, constant_values=((6, 7), (8, 9))), np.pad(line, (0, 2), constant_values=np.nan))
for mode in ("edge", "wrap", "reflect", "symmetric"):
    print(np.pad(a, (1, 2), mode))
    for n in range(1, 4):
        print(np.pad(line[:n], (n * n, 7), mode=mode))

# %% a negative width
np.pad(line, -1)

# %% pad from nothing
np.pad(line[:0], 1, "wrap")

# %% pad with a statistic
np.pad(line, 1, "mean")  # xvm: refused

# %% diagonals
for k in range(-3, 4):
    print(
        np.diag(a, k), np.triu(a, k), np.tril(a, k), np.triu_indices(3, k), np.tril_indices(2, k, 3)
    )
print(np.diag(line, -1), np.diagflat([[1, 2]]), cube.diagonal(1, 2, 1), np.diagonal(cube))
print(np.triu(cube)[1], np.tril(line), np.triu_indices_from(a), np.diag_indices(2))
np.fill_diagonal(a, 7.5)
print(a)
square = np.zeros((4, 3))
np.fill_diagonal(square, [1, 2])
print(square)

# %% indices
for index in np.ndindex(2, 2):
    print(index)
for i, j in np.ndindex(a.shape):
    print(a[i, j], end=" ")
for index, x in np.ndenumerate(a.T):
    print(index, x)
print(
    np.unravel_index(17, cube.shape), np.unravel_index(a, (2, 3)), np.unravel_index(4, (2, 3), "F")
)
print(
    repr(np.ravel_multi_index((1, 2), (2, 3))), np.ravel_multi_index((a[0], 1), (3, 2), order="F")
)
print(np.ravel_multi_index(a, (2, 4), mode=("clip", "wrap")))

# %% a flat index out of bounds
np.unravel_index(6, (2, 3))

# %% a coordinate out of bounds
np.ravel_multi_index((2, 0), (2, 3))
