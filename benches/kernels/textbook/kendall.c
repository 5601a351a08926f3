// Kendall's rank correlation of n correlated pairs.
static double X[40000];
static double Y[40000];
static long long seed = 1938;
static double uniform(void) {
  seed = seed * 48271 % 2147483647;
  return seed / 2147483647.0;
}
static long long kernel(int n) {
  for (int i = 0; i < n; i++) {
    X[i] = uniform();
    Y[i] = 0.6 * X[i] + 0.4 * uniform();
  }
  int concordant = 0;
  int discordant = 0;
  for (int i = 0; i < n; i++) {
    for (int j = i + 1; j < n; j++) {
      double product = (X[i] - X[j]) * (Y[i] - Y[j]);
      if (product > 0.0) {
        concordant += 1;
      } else if (product < 0.0) {
        discordant += 1;
      }
    }
  }
  double tau = (double)(concordant - discordant) / (0.5 * n * (n - 1));
  return (long long)(tau * 1000000000.0);
}
#include "../entry.h"
