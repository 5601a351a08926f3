// n steps of the Gray-Scott reaction and diffusion model on a square grid.
#define W 80
static double U[6400];
static double V[6400];
static double DU[6400];
static double DV[6400];
static long long kernel(int n) {
  double feed = 0.035;
  double kill = 0.06;
  for (int i = 0; i < W; i++) {
    for (int j = 0; j < W; j++) {
      U[i * W + j] = 1.0;
      if (i % 20 > 11 && j % 26 > 15 && i < W - 1) {
        U[i * W + j] = 0.5;
        V[i * W + j] = 0.25;
      }
    }
  }
  for (int step = 0; step < n; step++) {
    for (int i = 1; i < W - 1; i++) {
      for (int j = 1; j < W - 1; j++) {
        int c = i * W + j;
        double lapu = U[c - 1] + U[c + 1] + U[c - W] + U[c + W] - 4.0 * U[c];
        double lapv = V[c - 1] + V[c + 1] + V[c - W] + V[c + W] - 4.0 * V[c];
        double reaction = U[c] * V[c] * V[c];
        DU[c] = 0.16 * lapu - reaction + feed * (1.0 - U[c]);
        DV[c] = 0.08 * lapv + reaction - (feed + kill) * V[c];
      }
    }
    for (int c = 0; c < W * W; c++) {
      U[c] += DU[c];
      V[c] += DV[c];
    }
  }
  double total = 0.0;
  for (int c = 0; c < W * W; c++) {
    total += V[c];
  }
  return (long long)(total * 1000000.0);
}
#include "../entry.h"
