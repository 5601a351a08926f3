// n Metropolis sweeps of the two-dimensional Ising model.
#define L 48
static int SPIN[2304];
static double ACCEPT[5];
static long long seed = 1925;
static double uniform(void) {
  seed = seed * 48271 % 2147483647;
  return seed / 2147483647.0;
}
static long long kernel(int n) {
  ACCEPT[2] = 0.19;
  ACCEPT[4] = 0.19 * 0.19;
  for (int i = 0; i < L * L; i++) {
    SPIN[i] = 1;
  }
  long long total = 0;
  for (int sweep = 0; sweep < n; sweep++) {
    for (int i = 0; i < L; i++) {
      for (int j = 0; j < L; j++) {
        int field = SPIN[(i + 1) % L * L + j] + SPIN[(i + L - 1) % L * L + j];
        field += SPIN[i * L + (j + 1) % L] + SPIN[i * L + (j + L - 1) % L];
        int cost = SPIN[i * L + j] * field;
        if (cost <= 0 || uniform() < ACCEPT[cost]) {
          SPIN[i * L + j] = -SPIN[i * L + j];
        }
      }
    }
    int magnet = 0;
    for (int i = 0; i < L * L; i++) {
      magnet += SPIN[i];
    }
    total += magnet * magnet;
  }
  return total;
}
#include "../entry.h"
