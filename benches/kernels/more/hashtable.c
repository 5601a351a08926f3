// Counts n pseudo-random keys in an open-addressing hash table.
static int KEY[131071];
static int COUNT[131071];
static int slot(long long key) {
  int h;
  h = (key * 40503) % 131071;
  while (KEY[h] != 0 && KEY[h] != key) {
    h = h + 1;
    if (h == 131071) {
      h = 0;
    }
  }
  return h;
}
static long long kernel(int n) {
  long long x;
  int i;
  long long key;
  int h;
  x = 1;
  for (i = 0; i < n; i += 1) {
    x = (x * 48271) % 2147483647;
    key = x % 90000;
    key = ((key * key) % 1000003) + 1;
    h = slot(key);
    KEY[h] = key;
    COUNT[h] = COUNT[h] + 1;
  }
  x = 0;
  for (i = 0; i < 131071; i += 1) {
    x = ((x * 31) + COUNT[i]) % 1000000007;
  }
  return x;
}
#include "../entry.h"
