// Edge strength over a 256 x 256 image, n times.
static int I[65536];
static int E[65536];
static long long kernel(int n) {
  long long x;
  int p;
  long long total;
  int rep;
  int row;
  int gx;
  int gy;
  int g;
  x = 1;
  for (p = 0; p < 65536; p += 1) {
    x = (x * 48271) % 2147483647;
    I[p] = x % 256;
  }
  total = 0;
  for (rep = 0; rep < n; rep += 1) {
    for (row = 1; row < 255; row += 1) {
      for (p = (row * 256) + 1; p < ((row * 256) + 256) - 1; p += 1) {
        gx = ((((I[p - 255] + (2 * I[p + 1])) + I[p + 257]) - I[p - 257]) - (2 * I[p - 1])) - I[p + 255];
        gy = ((((I[p + 255] + (2 * I[p + 256])) + I[p + 257]) - I[p - 257]) - (2 * I[p - 256])) - I[p - 255];
        g = __builtin_abs(gx) + __builtin_abs(gy);
        if (g > 255) {
          g = 255;
        }
        E[p] = g;
        total = total + g;
      }
    }
    I[(rep * 97) % 65536] = E[257 + rep];
  }
  return total;
}
#include "../entry.h"
