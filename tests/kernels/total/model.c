#include <ferry/model.h>

int64_t total(FerryModel* model, FerryAddress array, int32_t length) {
  const int32_t* data = ferry_fetch(model, array, 4 * (size_t)length);
  int64_t sum = 0;
  for (int32_t i = 0; i < length; ++i) sum += data[i];
  return sum;
}
