// Takeuchi's function of 3n, 2n and n.
static int tak(int x, int y, int z) {
  if (y >= x) {
    return z;
  }
  return tak(tak(x - 1, y, z), tak(y - 1, z, x), tak(z - 1, x, y));
}
static long long kernel(int n) {
  return tak(n * 3, n * 2, n);
}
#include "../entry.h"
