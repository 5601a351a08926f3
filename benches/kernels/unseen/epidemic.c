// The peak of an SIR epidemic for each of n contact rates, by the midpoint method.
static double PEAK[50000];
static long long kernel(int n) {
  double dt = 0.1;
  double recovery = 0.1;
  for (int p = 0; p < n; p++) {
    double contact = 0.12 + 0.5 * p / n;
    double s = 0.999;
    double i = 0.001;
    double peak = i;
    for (int step = 0; step < 2000; step++) {
      double smid = s - 0.5 * dt * contact * s * i;
      double imid = i + 0.5 * dt * (contact * s * i - recovery * i);
      double infections = contact * smid * imid;
      s -= dt * infections;
      i += dt * (infections - recovery * imid);
      if (i > peak) {
        peak = i;
      }
    }
    PEAK[p] = peak;
  }
  double total = 0.0;
  for (int p = 0; p < n; p++) {
    total += PEAK[p];
  }
  return (long long)(total * 1000000.0);
}
#include "../entry.h"
