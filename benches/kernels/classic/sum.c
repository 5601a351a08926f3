// The sum of i*i mod 1009 below n, in the original idioms.
static long long kernel(int n) {
  long long s;
  long long i;
  s = 0;
  i = 0;
  while (i < n) {
    s = s + ((i * i) % 1009);
    i = i + 1;
  }
  return s;
}
#include "../entry.h"
