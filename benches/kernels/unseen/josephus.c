// Sums the survivors of the Josephus circles of up to n people, walking a linked ring.
static int NEXT[50000];
static int survivor(int people, int count) {
  for (int i = 0; i < people; i++) {
    NEXT[i] = (i + 1) % people;
  }
  int at = people - 1;
  while (NEXT[at] != at) {
    for (int k = 1; k < count; k++) {
      at = NEXT[at];
    }
    NEXT[at] = NEXT[NEXT[at]];
  }
  return at + 1;
}
static long long kernel(int n) {
  long long total = 0;
  for (int people = 1; people <= n; people++) {
    total += survivor(people, 5 + people % 13);
  }
  return total;
}
#include "../entry.h"
