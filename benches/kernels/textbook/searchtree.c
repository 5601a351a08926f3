// Inserts n random keys into a binary search tree and sums the depths of its nodes.
static int KEY[600001];
static int LEFT[600001];
static int RIGHT[600001];
static void insert(int node, int key) {
  KEY[node] = key;
  int at = 1;
  while (at != node) {
    if (key < KEY[at]) {
      if (LEFT[at] == 0) {
        LEFT[at] = node;
      }
      at = LEFT[at];
    } else {
      if (RIGHT[at] == 0) {
        RIGHT[at] = node;
      }
      at = RIGHT[at];
    }
  }
}
static long long depths(int node, int depth) {
  if (node == 0) {
    return 0;
  }
  return depth + depths(LEFT[node], depth + 1) + depths(RIGHT[node], depth + 1);
}
static long long kernel(int n) {
  long long seed = 987654;
  for (int i = 1; i <= n; i++) {
    seed = seed * 48271 % 2147483647;
    insert(i, (int)seed);
  }
  return depths(1, 1);
}
#include "../entry.h"
