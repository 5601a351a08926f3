// Five bodies under gravity for n steps.
static double X[6];
static double Y[6];
static double Z[6];
static double U[6];
static double V[6];
static double W[6];
static double M[6];
static long long kernel(int n) {
  int i;
  int step;
  int j;
  double dx;
  double dy;
  double dz;
  double d;
  double f;
  double a;
  double b;
  M[1] = 40.0;
  for (i = 2; i < 6; i += 1) {
    M[i] = 0.04 / (double)(i * i);
    X[i] = (double)(i * i);
    Z[i] = 0.1 * (double)(i);
    V[i] = __builtin_sqrt(40.0 / X[i]);
  }
  for (step = 0; step < n; step += 1) {
    for (i = 1; i < 6; i += 1) {
      for (j = i + 1; j < 6; j += 1) {
        dx = X[i] - X[j];
        dy = Y[i] - Y[j];
        dz = Z[i] - Z[j];
        d = ((dx * dx) + (dy * dy)) + (dz * dz);
        f = 0.01 / (d * __builtin_sqrt(d));
        a = M[j] * f;
        b = M[i] * f;
        U[i] = U[i] - (dx * a);
        V[i] = V[i] - (dy * a);
        W[i] = W[i] - (dz * a);
        U[j] = U[j] + (dx * b);
        V[j] = V[j] + (dy * b);
        W[j] = W[j] + (dz * b);
      }
    }
    for (i = 1; i < 6; i += 1) {
      X[i] = X[i] + (0.01 * U[i]);
      Y[i] = Y[i] + (0.01 * V[i]);
      Z[i] = Z[i] + (0.01 * W[i]);
    }
  }
  return (long long)(__builtin_fabs(X[2] + Y[5]) * 1000000000000.0);
}
#include "../entry.h"
