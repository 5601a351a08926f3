// n leapfrog steps of the wave equation on a square membrane.
#define W 100
static double OLD[10000];
static double NOW[10000];
static double NEW[10000];
static long long kernel(int n) {
  for (int i = 1; i < W - 1; i++) {
    for (int j = 1; j < W - 1; j++) {
      NOW[i * W + j] = 1.0 / (1.0 + 0.05 * ((i - 30) * (i - 30) + (j - 45) * (j - 45)));
      OLD[i * W + j] = NOW[i * W + j];
    }
  }
  for (int step = 0; step < n; step++) {
    for (int i = 1; i < W - 1; i++) {
      for (int j = 1; j < W - 1; j++) {
        int c = i * W + j;
        double laplacian = NOW[c - W] + NOW[c + W] + NOW[c - 1] + NOW[c + 1] - 4.0 * NOW[c];
        NEW[c] = 2.0 * NOW[c] - OLD[c] + 0.25 * laplacian;
      }
    }
    for (int c = 0; c < W * W; c++) {
      OLD[c] = NOW[c];
      NOW[c] = NEW[c];
    }
  }
  double total = 0.0;
  for (int c = 0; c < W * W; c++) {
    total += NOW[c] * NOW[c];
  }
  return (long long)(total * 1000000.0);
}
#include "../entry.h"
