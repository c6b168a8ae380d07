// An early estimate of the systolic array: it reads what the RTL reads, and leaves the cycles to a formula.
#include <ferry/model.h>

static int32_t max(int32_t first, int32_t second) { return first > second ? first : second; }

static int32_t columnsNeeded(FerryModel* model, const int8_t* residues, int32_t length) {
  int32_t columns = 0;
  for (int32_t index = 0; index < length; ++index) {
    if (residues[index] < 0) ferry_fail(model, "a residue is negative, which is out of bounds for the matrix");
    columns = max(columns, residues[index] + 1);
  }
  return columns;
}

int32_t smith_waterman(FerryModel* model, FerryAddress a, int32_t aLength, FerryAddress b, int32_t bLength,
                       FerryAddress matrix, int32_t open, int32_t extend) {
  const int8_t* query = ferry_fetch(model, a, aLength);
  const int8_t* subject = ferry_fetch(model, b, bLength);
  if (aLength == 0) return 0;
  const FerryAddress* rows = ferry_fetch(model, matrix, columnsNeeded(model, query, aLength) * sizeof *rows);
  int32_t columns = columnsNeeded(model, subject, bLength);

  int32_t* ending = ferry_allocate(model, bLength * sizeof *ending);
  int32_t* endingInVerticalGap = ferry_allocate(model, bLength * sizeof *endingInVerticalGap);
  int32_t best = 0;
  for (int32_t i = 0; i < aLength; ++i) {
    int32_t pairScores[128];
    ferry_read(model, rows[query[i]], pairScores, columns * sizeof *pairScores);
    int32_t diagonal = 0;
    int32_t left = 0;
    int32_t horizontalGap = 0;
    for (int32_t j = 0; j < bLength; ++j) {
      int32_t above = ending[j];
      int32_t verticalGap = max(above - open, endingInVerticalGap[j] - extend);
      horizontalGap = max(left - open, horizontalGap - extend);
      int32_t paired;
      if (__builtin_add_overflow(diagonal, pairScores[subject[j]], &paired)) ferry_fail(model, "the score overflows");
      left = max(max(paired, 0), max(verticalGap, horizontalGap));
      ending[j] = left;
      endingInVerticalGap[j] = verticalGap;
      diagonal = above;
      best = max(best, left);
    }
  }
  return best;
}
