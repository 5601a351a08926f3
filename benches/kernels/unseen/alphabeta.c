// The values of n random game trees, by negamax search with alpha-beta pruning.
static int negamax(long long position, int depth, int alpha, int beta) {
  if (depth == 0) {
    return (int)(position % 2001) - 1000;
  }
  for (int move = 1; move < 6; move++) {
    long long child = (position * 48271 + move * 104729) % 2147483647 * 16807 % 2147483647;
    int score = -negamax(child, depth - 1, -beta, -alpha);
    if (score > alpha) {
      alpha = score;
    }
    if (alpha >= beta) {
      break;
    }
  }
  return alpha;
}
static long long kernel(int n) {
  long long total = 0;
  for (int game = 1; game <= n; game++) {
    total += 1000 + negamax(game, 6, -1001, 1001);
  }
  return total;
}
#include "../entry.h"
