// n steps of Heun's method on a forced Duffing oscillator.
static double force(double x, double v, double drive) {
  return ((x - ((x * x) * x)) - (0.3 * v)) + drive;
}
static long long kernel(int n) {
  double x;
  double v;
  double c;
  double s;
  double h;
  int crossings;
  int i;
  double a;
  double w;
  double b;
  x = 1.0;
  v = 0.0;
  c = 0.2;
  s = 0.0;
  h = 0.001;
  crossings = 0;
  for (i = 0; i < n; i += 1) {
    a = force(x, v, c);
    s = s + (h * c);
    c = c - (h * s);
    w = v + (h * a);
    b = force(x + (h * v), w, c);
    x = x + ((h * 0.5) * (v + w));
    w = v + ((h * 0.5) * (a + b));
    if (w * v < 0.0) {
      crossings = crossings + 1;
    }
    v = w;
  }
  return (long long)(__builtin_fabs(x) * 1000000000.0) + crossings;
}
#include "../entry.h"
