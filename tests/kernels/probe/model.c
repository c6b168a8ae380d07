// Uses and abuses the MMU in the way that `mode` picks. Probing.java has the Java body and names the modes.
#include <ferry/model.h>

FerryAddress probe(FerryModel* model, int32_t mode, FerryAddress node, FerryAddress data, FerryAddress nodes,
                   int32_t bias, int32_t step, int32_t value, int32_t next, int32_t weight, int32_t id) {
  // Every mode first reverses the list and sums it, so each fault has writes to discard.
  FerryAddress reversed = 0;
  while (node != 0) {
    FerryAddress following = ferry_get_reference(model, node + next, 0);
    ferry_set_reference(model, node + next, 0, reversed);
    ferry_set_int(model, data, 0, ferry_get_int(model, data, 0) + ferry_get_int(model, node + value, 0) * step + bias);
    ferry_set_double(model, node + weight, 0, ferry_get_double(model, node + weight, 0) / 2);
    reversed = node;
    node = following;
  }
  ferry_set_reference(model, nodes, 0, reversed);
  switch (mode) {
    case 1: ferry_set_int(model, data, ferry_length(model, data), 1); break;
    case 2: ferry_get_int(model, data, -1); break;
    case 3: ferry_get_int(model, ferry_get_reference(model, nodes, 1), 0); break;
    case 4: ferry_get_int(model, (FerryAddress)0x7777 << FERRY_OFFSET_BITS, 0); break;
    case 5: ferry_set_reference(model, nodes, 1, reversed + 8); break;
    case 6: ferry_set_reference(model, nodes, 1, data); break;
    case 7: ferry_set_reference(model, reversed + next, 0, nodes); break;
    case 8: ferry_set_int(model, reversed, 0, 1); break;
    case 9: ferry_set_int(model, reversed + id, 0, 1); break;
    case 10: ferry_set_int(model, nodes, 2, 1); break;
    case 11: return (FerryAddress)0x7777 << FERRY_OFFSET_BITS;
    // These are no faults, only wrong.
    case 20: ferry_set_int(model, data, 2, 99); break;
    case 21: ferry_set_double(model, reversed + weight, 0, 0.25); break;
    case 22: return 0;
    default: break;
  }
  return reversed;
}
