// Pi as the integral of 4/(1+x*x) by the midpoint rule, in the original idioms.
static long long kernel(int n) {
  double h;
  double s;
  int i;
  double x;
  h = 1.0 / (double)(n);
  s = 0.0;
  for (i = 0; i < n; i += 1) {
    x = ((double)(i) + 0.5) * h;
    s = s + (4.0 / (1.0 + (x * x)));
  }
  return (long long)((s * h) * 100000000000000.0);
}
#include "../entry.h"
