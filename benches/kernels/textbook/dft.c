// The magnitude spectrum of n samples by the direct discrete Fourier transform.
static double X[30000];
static double COSINE[30000];
static double SINE[30000];
static long long kernel(int n) {
  double angle = 6.283185307179586 / n;
  double c = 0.0;
  double s = 0.0;
  double term = 1.0;
  for (int k = 0; k < 30; k += 2) {
    c += term;
    term = term * angle / (k + 1);
    s += term;
    term = -term * angle / (k + 2);
  }
  COSINE[0] = 1.0;
  for (int i = 1; i < n; i++) {
    COSINE[i] = COSINE[i - 1] * c - SINE[i - 1] * s;
    SINE[i] = SINE[i - 1] * c + COSINE[i - 1] * s;
  }
  for (int i = 0; i < n; i++) {
    X[i] = i % 37 / 37.0 - i % 11 / 11.0;
  }
  double total = 0.0;
  for (int k = 0; k < n; k++) {
    double re = 0.0;
    double im = 0.0;
    for (int i = 0; i < n; i++) {
      int phase = k * i % n;
      re += X[i] * COSINE[phase];
      im -= X[i] * SINE[phase];
    }
    total += __builtin_sqrt(re * re + im * im);
  }
  return (long long)(total * 10000.0);
}
#include "../entry.h"
