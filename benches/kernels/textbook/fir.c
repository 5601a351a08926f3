// The energy of n blocks of a noisy sawtooth after a 48-tap low-pass filter.
#define TAPS 48
#define BLOCK 1024
static double H[48];
static double X[1024];
static double Y[1024];
static long long kernel(int n) {
  for (int k = 0; k < TAPS; k++) {
    double u = (k - 23.5) / 24.0;
    H[k] = (1.0 - u * u) / 32.0;
  }
  long long seed = 808;
  double energy = 0.0;
  for (int block = 0; block < n; block++) {
    for (int i = 0; i < BLOCK; i++) {
      seed = seed * 16807 % 2147483647;
      X[i] = i % 200 / 100.0 - 1.5 + seed / 2147483647.0;
    }
    for (int i = TAPS - 1; i < BLOCK; i++) {
      double acc = 0.0;
      for (int k = 0; k < TAPS; k++) {
        acc += H[k] * X[i - k];
      }
      Y[i] = acc;
    }
    for (int i = 0; i < BLOCK; i++) {
      energy += Y[i] * Y[i];
    }
  }
  return (long long)(energy * 10000.0);
}
#include "../entry.h"
