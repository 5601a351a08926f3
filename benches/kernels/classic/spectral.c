// The spectral norm of an n x n matrix given by a function.
static double U[1000];
static double V[1000];
static double T[1000];
static double entry(int i, int j) {
  return 1.0 / (double)(((((i + j) * ((i + j) + 1)) / 2) + i) + 1);
}
static long long kernel(int n) {
  int i;
  int rep;
  double s;
  int j;
  double uv;
  double uu;
  for (i = 0; i < n; i += 1) {
    V[i] = 1.0;
  }
  for (rep = 0; rep < 20; rep += 1) {
    for (i = 0; i < n; i += 1) {
      U[i] = V[i];
    }
    for (i = 0; i < n; i += 1) {
      s = 0.0;
      for (j = 0; j < n; j += 1) {
        s = s + (entry(i, j) * U[j]);
      }
      T[i] = s;
    }
    for (i = 0; i < n; i += 1) {
      s = 0.0;
      for (j = 0; j < n; j += 1) {
        s = s + (entry(j, i) * T[j]);
      }
      V[i] = s;
    }
  }
  uv = 0.0;
  uu = 0.0;
  for (i = 0; i < n; i += 1) {
    uv = uv + (U[i] * V[i]);
    uu = uu + (U[i] * U[i]);
  }
  return (long long)((__builtin_sqrt(uv / uu) * 1000000000.0) + 0.5);
}
#include "../entry.h"
