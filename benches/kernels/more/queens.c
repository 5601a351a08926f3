// Counts the placements of n queens by backtracking.
static int COL[32];
static int UP[64];
static int DOWN[64];
static int place(int row, int n) {
  int count;
  int c;
  if (row == n) {
    return 1;
  }
  count = 0;
  for (c = 0; c < n; c += 1) {
    if (COL[c] == 0 && UP[row + c] == 0 && DOWN[(row - c) + n] == 0) {
      COL[c] = 1;
      UP[row + c] = 1;
      DOWN[(row - c) + n] = 1;
      count = count + place(row + 1, n);
      COL[c] = 0;
      UP[row + c] = 0;
      DOWN[(row - c) + n] = 0;
    }
  }
  return count;
}
static long long kernel(int n) {
  return place(0, n);
}
#include "../entry.h"
