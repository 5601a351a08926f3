# Every kind of index, to read and to assign.
import numpy as np

a = np.arange(24).reshape(2, 3, 4)
v = np.arange(10) * 10

# %% ints
i = (1, 2)
print(a[1, 2, 3], a[-1][-2][0], a[1], a[i], a[i + (0,)], a[np.int8(1), np.uint64(0), np.int32(-1)], a[()].shape)
# %% every slice of a vector
for step in [1, 2, -1, -3]:
    for start in [-12, -3, 0, 4, 12]:
        print([v[start:stop:step].tolist() for stop in [-12, -1, 0, 7, 12]], v[start::step], v[:start:step])
# %% a step of zero
print(v[:: [0][0]])
# %% slices in variables
inner, back = slice(1, -1), slice(None, None, -1)
print(v[inner], a[0, inner, back], a[(slice(None),) * 2 + (0,)], v[np.s_[2:5]])
# %% bounds that may be None
for k in range(3):
    print(v[k : k - 2 if k < 2 else None])
# %% new axes and the ellipsis
print(a[..., 1], a[1, ...].shape, a[0, ..., 0], a[None].shape, a[:, None, ..., np.newaxis].shape, v[:2, None] + v[None, :3])
# %% views of views
b = a[::-1, 1:][:, ::-1, ::2].T[1]
b[0, 1] = -1
print(b, a[0])
# %% empty views
print(a[:, 3:], a[:, 3:].shape, v[5:2].sum(), a[2:].T.shape)
a[:, 3:] = 1
v[5:2] += v[:0]
print(a.sum(), v.sum())
# %% int arrays
rows, columns = np.array([0, 2, -1]), np.array([1, 1, 3])
print(v[rows], v[[1, 1]], v[np.array([[0, 1], [2, 3]])], a[0][rows, columns], a[0, rows[:, None], columns], v[rows[:0]], v[[]])
# %% int arrays beside slices
k = np.array([0, 1])
print(a[:, k, k], a[k, :, k], a[k, 1:, 0], a[1, :, k], a[..., k].shape, a[k, None, k].shape, a[:, [2], ::2])
# %% lists and ranges as indexes
chosen = [k for k in range(10) if k % 4 == 1]
print(v[chosen], v[range(3)], a[0][np.ix_([0, 2], [1, 3])], a[0][range(3), range(3)], a[0, (0, 1), (2, 3)])
# %% int arrays of other types
print(v[np.array([1, 9], dtype=np.uint8)], v[np.array([-1], dtype=np.int16)])
# %% masks
print(v[v > 60], a[a % 7 == 0], a[a[:, :, 0] > 10], a[:, np.array([True, False, True]), 0], a[..., a[0, 0] > 1].shape, v[v < 0])
print(v[:3][[True, False, True]], a[0][a[0, :, 0] > 0, [1, 2]], a.T[a.T > 20])
# %% the result of nonzero
where = np.nonzero(a % 11 == 0)
print(a[where], v[np.where(v > 70)])
a[where] = -1
print(a.min(axis=2))
# %% a selection is a copy
b, c = v[[0, 1]], v[v < 20]
b[0] = c[1] = -1
v[[2, 3]][0] = -1
print(v)
# %% stores broadcast
a[0] = 1
a[1, :2] = [1, 2, 3, 4]
a[1, :, 3:] = np.array([[7], [8], [9]])
a[0, 0] = np.full((1, 1, 4), 5)
a[0, 1, :2] = 6, 7
v[:3] = range(3)
print(a, v)
# %% stores convert
v[0], v[1], v[2] = 2.9, -2.9, True
v[3:5] = np.array([1.5, -1.5])
flags, single = np.zeros(3, dtype=bool), np.zeros(2, dtype=np.float32)
flags[0], flags[1] = 2, 0.5
single[0], single[1] = 0.1, 16777217
print(v, flags, single.tolist())
# %% an update of an element converts, and one of a slice may not
v[1] += 0.75
v[2] /= 3
v[3:5] //= 4
print(v)
# %% stores through int arrays
v[[0, 0, 1]] = [1, 2, 3]
v[np.array([5, 5, 6])] += 1
a[0, [0, 1], [1, 2]] = -1
a[[1], :, [0]] = [[7, 8, 9]]
a[:, :, [3, 2]] = a[:, :, [2, 3]]
print(v, a)
# %% stores through masks
v[v > 70] = -1
v[v == 10] += 5
v[v < 0] = np.array([1, 2])
a[a[:, :, 0] > 15] = [0, 1, 0, 1]
a[0][a[0] % 2 == 1] *= -1
print(v, a)
# %% a store through a mask with the wrong number of values
v[v > 50] = np.array([1, 2])
# %% add.at counts each index
np.add.at(v, [0, 0, 1], 1)
print(v)
# %% rows are views when iterated
for row in a[0]:
    row[0] = -1
x, y = a[:, 0]
y += 100
for element in v:
    element += 1
print(a[:, 0], v, [r.sum() for r in reversed(a)], 30 in v, 31 in v)
# %% an iteration sees later stores
for k, x in enumerate(v[:-1]):
    v[k + 1] += x
print(v)
# %% flat and ndindex
print(a.flat[5], [int(a[i]) for i in np.ndindex(1, 2, 2)], sum(x for x in a.T.flat))
# %% six axes
b = np.arange(64).reshape((2,) * 6)
print(b[1, 0, 1, 0, 1, 0], b[1, ..., 0, :].sum(), b.T[0, 0, 0, 0])
# %% a bool as an index
print(v[[True][0]].shape)  # xvm: same or refused
# %% a tuple that is made of an array indexes every axis
board, place = np.zeros((2, 3), int), np.array([1, 2])
board[tuple(place)] = 4
board[tuple(place - 1)] += 1
print(board, board[tuple(place.tolist())], np.array(tuple(place)))
print(board[tuple(place[:1])])  # xvm: raises IndexError
