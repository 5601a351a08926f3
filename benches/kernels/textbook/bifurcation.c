// The variance of the logistic map's orbit for each of n growth rates.
static double SPREAD[50000];
static long long kernel(int n) {
  for (int p = 0; p < n; p++) {
    double rate = 2.8 + 1.2 * p / n;
    double x = 0.4;
    for (int step = 0; step < 500; step++) {
      x = rate * x * (1.0 - x);
    }
    double sum = 0.0;
    double squares = 0.0;
    for (int step = 0; step < 2000; step++) {
      x = rate * x * (1.0 - x);
      sum += x;
      squares += x * x;
    }
    double mean = sum / 2000.0;
    SPREAD[p] = squares / 2000.0 - mean * mean;
  }
  double total = 0.0;
  for (int p = 0; p < n; p++) {
    total += SPREAD[p];
  }
  return (long long)(total * 1000000.0);
}
#include "../entry.h"
