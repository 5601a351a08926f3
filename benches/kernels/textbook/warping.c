// The dynamic time warping distance between two random walks of length n.
static double X[20000];
static double Y[20000];
static double ABOVE[20001];
static double ROW[20001];
static long long kernel(int n) {
  long long seed = 555;
  double x = 0.0;
  double y = 0.0;
  for (int i = 0; i < n; i++) {
    seed = seed * 16807 % 2147483647;
    x += seed / 2147483647.0 - 0.5;
    seed = seed * 16807 % 2147483647;
    y += seed / 2147483647.0 - 0.5;
    X[i] = x;
    Y[i] = y;
  }
  for (int j = 1; j <= n; j++) {
    ABOVE[j] = 1e+30;
  }
  for (int i = 1; i <= n; i++) {
    ROW[0] = 1e+30;
    for (int j = 1; j <= n; j++) {
      double best = ABOVE[j - 1];
      if (ABOVE[j] < best) {
        best = ABOVE[j];
      }
      if (ROW[j - 1] < best) {
        best = ROW[j - 1];
      }
      ROW[j] = best + __builtin_fabs(X[i - 1] - Y[j - 1]);
    }
    for (int j = 0; j <= n; j++) {
      ABOVE[j] = ROW[j];
    }
  }
  return (long long)(ABOVE[n] * 1000000.0);
}
#include "../entry.h"
