// The range of a ball with quadratic air drag for each of n launch directions.
static double RANGE[50000];
static long long kernel(int n) {
  double dt = 0.002;
  for (int p = 0; p < n; p++) {
    double slope = 0.1 + 2.0 * p / n;
    double vx = 40.0 / __builtin_sqrt(1.0 + slope * slope);
    double vy = slope * vx;
    double x = 0.0;
    double y = 1.0;
    while (y > 0.0) {
      double speed = __builtin_sqrt(vx * vx + vy * vy);
      vx -= 0.008 * speed * vx * dt;
      vy -= (9.81 + 0.008 * speed * vy) * dt;
      x += vx * dt;
      y += vy * dt;
    }
    RANGE[p] = x;
  }
  double total = 0.0;
  for (int p = 0; p < n; p++) {
    total += RANGE[p];
  }
  return (long long)(total * 10000.0);
}
#include "../entry.h"
