import numpy as np


def tidy(x):
    return np.round(x, 6) + 0


x = np.sin(np.arange(1.0, 13) ** 2)
m = x.reshape(3, 4)

# %% exact results
print(np.fft.fft([1, 2, 3, 4]), np.fft.ifft([4, 0, 0, 0]), np.fft.rfft(np.ones(8)) + 0, np.fft.fft([5]))

# %% every kind of length
for n in [1, 2, 3, 4, 5, 6, 7, 8, 30, 49, 61, 67, 77, 128, 134, 1000, 1009]:
    k = np.arange(n)
    z = np.sin(k * k + 1.0) + 1j * np.cos(3.0 * k)
    spectrum = np.fft.fft(z)
    print(tidy(spectrum @ np.cos(k)), np.abs(np.fft.ifft(spectrum) - z).max() < 1e-14)

# %% real transforms
for n in [1, 4, 5, 12, 15]:
    print(tidy(np.fft.rfft(x, n)), tidy(np.fft.irfft(x[:5] + 1j * x[5:10], n)))
print(tidy(np.fft.irfft(np.fft.rfft(x))))

# %% axes and norms
for axis in range(2):
    print(tidy(np.fft.fft(m, axis=axis)), tidy(np.fft.fft(m, 67, axis)).sum().round(3) + 0)
for norm in ("backward", "ortho", "forward"):
    print(tidy(np.fft.fft(x, 3, norm=norm)), tidy(np.fft.ifft(x, 3, norm=norm)))

# %% several axes
print(tidy(np.fft.fft2(m)), tidy(np.fft.ifft2(m, (2, 5))), tidy(np.fft.rfft2(m)))
print(tidy(np.fft.irfft2(np.fft.rfft2(m), m.shape)))
cube = x.reshape(2, 3, 2)
print(tidy(np.fft.fftn(cube)), tidy(np.fft.ifftn(cube, axes=(0, 2))))

# %% types
single = x.astype(np.float32)
print(np.fft.fft(single).dtype, np.fft.irfft(single).dtype, np.fft.rfft(x > 0).dtype)
print(np.fft.ifft(np.ones(2, np.int8)).dtype, np.fft.fft(m[:0]).shape)

# %% frequencies
print(np.fft.fftfreq(5), np.fft.fftfreq(4, 0.1), np.fft.rfftfreq(5, d=2), np.fft.rfftfreq(4))
grid = np.arange(15).reshape(3, 5)
print(np.fft.fftshift(grid), np.fft.ifftshift(grid), np.fft.fftshift(grid, axes=1))

# %% no points
print(np.fft.fft(x[:0]))

# %% a line that is too long for one instruction
n = 3 * 2**20
z = np.zeros(n)
z[1], z[70001] = 1, 2
spectrum = np.fft.fft(z)
print(tidy(spectrum[::300007]), np.abs(np.fft.ifft(spectrum)[:80000] - z[:80000]).max() < 1e-14)
