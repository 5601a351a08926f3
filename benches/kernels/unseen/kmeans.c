// Sixty rounds of Lloyd's k-means on n points in four dimensions.
#define K 10
#define D 4
static double POINT[400000];
static double CENTRE[40];
static double SUM[40];
static int COUNT[10];
static long long kernel(int n) {
  long long seed = 1957;
  for (int i = 0; i < n * D; i++) {
    seed = seed * 16807 % 2147483647;
    POINT[i] = seed / 2147483647.0;
  }
  for (int i = 0; i < K * D; i++) {
    CENTRE[i] = POINT[i];
  }
  double inertia = 0.0;
  for (int round = 0; round < 60; round++) {
    for (int i = 0; i < K * D; i++) {
      SUM[i] = 0.0;
    }
    for (int c = 0; c < K; c++) {
      COUNT[c] = 0;
    }
    for (int i = 0; i < n; i++) {
      int best = 0;
      double least = 1e+30;
      for (int c = 0; c < K; c++) {
        double distance = 0.0;
        for (int d = 0; d < D; d++) {
          double gap = POINT[i * D + d] - CENTRE[c * D + d];
          distance += gap * gap;
        }
        if (distance < least) {
          least = distance;
          best = c;
        }
      }
      COUNT[best] += 1;
      for (int d = 0; d < D; d++) {
        SUM[best * D + d] += POINT[i * D + d];
      }
      inertia += least;
    }
    for (int c = 0; c < K; c++) {
      if (COUNT[c] > 0) {
        for (int d = 0; d < D; d++) {
          CENTRE[c * D + d] = SUM[c * D + d] / COUNT[c];
        }
      }
    }
  }
  return (long long)(inertia * 1000000.0);
}
#include "../entry.h"
