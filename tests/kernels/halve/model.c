#include <ferry/model.h>

void halve(FerryModel* model, FerryAddress values, FerryAddress result, int32_t length, float noise) {
  for (int32_t i = 0; i < length; ++i) ferry_set_float(model, result, i, ferry_get_float(model, values, i) / 2 + noise);
}
