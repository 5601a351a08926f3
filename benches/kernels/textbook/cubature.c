// The area of a curved surface by three-point Gauss-Legendre rules on n by n panels.
static double NODE[3];
static double WEIGHT[3];
static double element(double x, double y) {
  double dx = 2.0 * x * y + 1.0;
  double dy = x * x - 3.0 * y * y;
  return __builtin_sqrt(1.0 + dx * dx + dy * dy);
}
static long long kernel(int n) {
  NODE[0] = -__builtin_sqrt(0.6);
  NODE[1] = 0.0;
  NODE[2] = __builtin_sqrt(0.6);
  WEIGHT[0] = 5.0 / 9.0;
  WEIGHT[1] = 8.0 / 9.0;
  WEIGHT[2] = 5.0 / 9.0;
  double h = 2.0 / n;
  double area = 0.0;
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) {
      double panel = 0.0;
      for (int p = 0; p < 3; p++) {
        double x = (i + 0.5 + 0.5 * NODE[p]) * h;
        for (int q = 0; q < 3; q++) {
          double y = (j + 0.5 + 0.5 * NODE[q]) * h;
          panel += WEIGHT[p] * WEIGHT[q] * element(x, y);
        }
      }
      area += panel * h * h / 4.0;
    }
  }
  return (long long)(area * 1000000000.0);
}
#include "../entry.h"
