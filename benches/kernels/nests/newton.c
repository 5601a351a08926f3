// Newton's method for a cube root of each number up to n, until it stops moving.
static double root(double a) {
  double x;
  double step;
  x = a;
  step = 1.0;
  while (__builtin_fabs(step) > (1e-09 * x)) {
    step = (((x * x) * x) - a) / ((3.0 * x) * x);
    x = x - step;
  }
  return x;
}
static long long kernel(int n) {
  double s;
  int i;
  s = 0.0;
  for (i = 1; i < n + 1; i += 1) {
    s = s + root((double)(i));
  }
  return (long long)(s * 1000.0);
}
#include "../entry.h"
