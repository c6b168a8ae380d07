// Does nothing, so that a call measures only the way there and back.
#include <ferry/model.h>

int32_t empty(FerryModel* model, int32_t value) { return value; }
