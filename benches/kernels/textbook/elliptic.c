// A table of n incomplete elliptic integrals of the first kind, by Simpson's rule.
#define PANELS 1000
static double TABLE[200000];
static double integrand(double t, double m) {
  return 1.0 / __builtin_sqrt((1.0 - t * t) * (1.0 - m * t * t));
}
static double simpson(double a, double b, double m) {
  double h = (b - a) / PANELS;
  double sum = integrand(a, m) + integrand(b, m);
  for (int i = 1; i < PANELS; i++) {
    if (i % 2 == 1) {
      sum += 4.0 * integrand(a + i * h, m);
    } else {
      sum += 2.0 * integrand(a + i * h, m);
    }
  }
  return sum * h / 3.0;
}
static long long kernel(int n) {
  for (int p = 0; p < n; p++) {
    TABLE[p] = simpson(0.0, 0.9, (double)p / n);
  }
  double total = 0.0;
  for (int p = 0; p < n; p++) {
    total += TABLE[p];
  }
  return (long long)(total * 1000000.0);
}
#include "../entry.h"
