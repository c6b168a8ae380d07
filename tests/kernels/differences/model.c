#include <ferry/model.h>

// Like hardware, it reads ahead of its writes.
int32_t differences(FerryModel* model, FerryAddress in, FerryAddress out, int32_t from, int32_t to) {
  const int32_t* values = ferry_fetch(model, in + 4 * (uint64_t)(from - 1), 4 * (size_t)(to - from + 1));
  int32_t sum = 0;
  for (int32_t i = 0; i < to - from; ++i) {
    ferry_set_int(model, out, from + i, values[i + 1] - values[i]);
    sum += values[i + 1] - values[i];
  }
  return sum;
}
