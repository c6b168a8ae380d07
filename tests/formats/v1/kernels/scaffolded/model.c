// The C model, for an estimate before there is RTL. <ferry/model.h> has the functions that reach Java's objects, such
// as ferry_fetch(model, array, bytes) and ferry_write(model, array, data, bytes).
#include <ferry/model.h>

int64_t scaffolded_kernel(
    FerryModel* model,
    FerryAddress arg_data,
    int32_t arg_data_length) {
  // The computation goes here.
  ferry_fail(model, "its computation is not written yet; see model.c");
}
