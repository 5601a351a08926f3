// Counts the open knight's tours of a 5 x 5 board from its first n squares.
static int BOARD[81];
static int STEP[8];
static int tour(int square, int left) {
  int count;
  int m;
  int to;
  if (left == 0) {
    return 1;
  }
  BOARD[square] = 1;
  count = 0;
  for (m = 0; m < 8; m += 1) {
    to = square + STEP[m];
    if (BOARD[to] == 0) {
      count = count + tour(to, left - 1);
    }
  }
  BOARD[square] = 0;
  return count;
}
static long long kernel(int n) {
  int m;
  int i;
  int count;
  STEP[0] = 7;
  STEP[1] = 11;
  STEP[2] = 17;
  STEP[3] = 19;
  for (m = 0; m < 4; m += 1) {
    STEP[m + 4] = 0 - STEP[m];
  }
  for (i = 0; i < 81; i += 1) {
    BOARD[i] = 1;
  }
  for (i = 0; i < 25; i += 1) {
    BOARD[((((i / 5) + 2) * 9) + (i % 5)) + 2] = 0;
  }
  count = tour(20, 5);
  for (i = 0; i < n; i += 1) {
    count = count + tour(((((i / 5) + 2) * 9) + (i % 5)) + 2, 24);
  }
  return count;
}
#include "../entry.h"
