// A Lorenz system for each of n parameter values, 4,000 Euler steps each.
static double X[4000];
static long long kernel(int n) {
  int p;
  double r;
  double x;
  double y;
  double z;
  int step;
  double a;
  double b;
  double c;
  double s;
  for (p = 0; p < n; p += 1) {
    r = 20.0 + ((double)(p) / 256.0);
    x = 1.0;
    y = 1.0;
    z = 1.0;
    for (step = 0; step < 4000; step += 1) {
      a = 10.0 * (y - x);
      b = (x * (r - z)) - y;
      c = (x * y) - (2.625 * z);
      x = x + (0.002 * a);
      y = y + (0.002 * b);
      z = z + (0.002 * c);
    }
    X[p] = x;
  }
  s = 0.0;
  for (p = 0; p < n; p += 1) {
    s = s + __builtin_fabs(X[p]);
  }
  return (long long)(s * 1000000.0);
}
#include "../entry.h"
