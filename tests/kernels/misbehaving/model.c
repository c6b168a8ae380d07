// Goes wrong in the way that `mode` picks.
#include <ferry/model.h>

int32_t misbehaving(FerryModel* model, FerryAddress data, int32_t mode) {
  if (mode == 1) ferry_fail(model, "the dog ate it");
  if (mode == 2) ferry_set_int(model, data, ferry_length(model, data), 7);
  if (mode == 3) return ferry_get_int(model, data, -1);
  while (mode == 5) ferry_spend(model, 1);
  return ferry_get_int(model, data, 0);
}
