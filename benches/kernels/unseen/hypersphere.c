// The volume of the six-dimensional unit ball, from n random points.
static long long kernel(int n) {
  long long seed = 314159;
  int inside = 0;
  for (int trial = 0; trial < n; trial++) {
    double radius = 0.0;
    for (int axis = 0; axis < 6; axis++) {
      seed = seed * 48271 % 2147483647;
      double x = 2.0 * seed / 2147483647.0 - 1.0;
      radius += x * x;
    }
    if (radius <= 1.0) {
      inside += 1;
    }
  }
  return (long long)(64.0 * inside / n * 100000000.0);
}
#include "../entry.h"
