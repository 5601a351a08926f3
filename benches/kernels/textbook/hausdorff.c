// The Hausdorff distance and mean gap from one cloud of n points in space to another.
static double AX[20000];
static double AY[20000];
static double AZ[20000];
static double BX[20000];
static double BY[20000];
static double BZ[20000];
static long long seed = 1914;
static double uniform(void) {
  seed = seed * 16807 % 2147483647;
  return seed / 2147483647.0;
}
static long long kernel(int n) {
  for (int i = 0; i < n; i++) {
    AX[i] = uniform();
    AY[i] = uniform();
    AZ[i] = uniform();
    BX[i] = uniform();
    BY[i] = uniform();
    BZ[i] = uniform();
  }
  double worst = 0.0;
  double sum = 0.0;
  for (int i = 0; i < n; i++) {
    double nearest = 1e+30;
    for (int j = 0; j < n; j++) {
      double dx = AX[i] - BX[j];
      double dy = AY[i] - BY[j];
      double dz = AZ[i] - BZ[j];
      double d = dx * dx + dy * dy + dz * dz;
      if (d < nearest) {
        nearest = d;
      }
    }
    double gap = __builtin_sqrt(nearest);
    sum += gap;
    if (gap > worst) {
      worst = gap;
    }
  }
  return (long long)((worst + sum / n) * 1000000000.0);
}
#include "../entry.h"
