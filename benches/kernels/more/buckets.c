// Adds or removes n pseudo-random keys in a chained hash set.
static int HEAD[16381];
static int KEY[65537];
static int LINK[65537];
static long long kernel(int n) {
  int i;
  int spare;
  int size;
  long long total;
  long long x;
  int key;
  int bucket;
  int before;
  int node;
  for (i = 1; i < 65536; i += 1) {
    LINK[i] = i + 1;
  }
  spare = 1;
  size = 0;
  total = 0;
  x = 13;
  for (i = 0; i < n; i += 1) {
    x = (x * 48271) % 2147483647;
    key = (x % 65536) * 7919;
    bucket = key % 16381;
    before = 0;
    node = HEAD[bucket];
    while (node != 0 && KEY[node] != key) {
      before = node;
      node = LINK[node];
    }
    if (node == 0) {
      node = spare;
      spare = LINK[node];
      KEY[node] = key;
      LINK[node] = HEAD[bucket];
      HEAD[bucket] = node;
      size = size + 1;
    } else {
      if (before == 0) {
        HEAD[bucket] = LINK[node];
      } else {
        LINK[before] = LINK[node];
      }
      LINK[node] = spare;
      spare = node;
      size = size - 1;
    }
    total = total + size;
  }
  return total;
}
#include "../entry.h"
