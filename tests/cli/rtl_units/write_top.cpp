// Prints a module that holds every case behind a register. A comment before each names the files that it needs.
#include <fmt/format.h>

#include "cases.h"

int main() {
  auto cases = ferry::jit::rtl::allCases();
  fmt::print(
      "module top(input clock, input run, input [63:0] a[{0}], input [63:0] b[{0}],\n"
      "           output [63:0] low[{0}], output [63:0] high[{0}]);\n",
      cases.size());
  for (size_t index = 0; index < cases.size(); index++) {
    const auto& [shape, unit] = cases[index];
    fmt::print(R"(
  // {7}: {8}
  logic [63:0] a{0}, b{0};
  wire [{3}-1:0] result{0};
  always @(posedge clock) if (run) begin a{0} <= a[{0}]; b{0} <= b[{0}]; end
  {4} #({5}) unit{0} (.clock, .run, .a({1}'(a{0})), {6}.result(result{0}));
  assign low[{0}] = 64'(result{0});
  assign high[{0}] = {2};
)",
               index, shape.firstBits, shape.resultBits > 64 ? fmt::format("64'(result{} >> 64)", index) : "0",
               shape.resultBits, unit.module, unit.parameters,
               shape.secondBits == 0 ? "" : fmt::format(".b({}'(b{})), ", shape.secondBits, index), unit.module,
               fmt::join(unit.files, " "));
  }
  fmt::print("endmodule\n");
}
