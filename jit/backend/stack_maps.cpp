// A statepoint's locations are three constants, of which the last counts the deoptimisation values; those values; and
// then the pairs of base and derived pointer.
#include "jit/backend/stack_maps.h"

#include <llvm/Object/StackMapParser.h>

#include <algorithm>

namespace ferry::jit {
namespace {

using Parser = llvm::StackMapParser<llvm::endianness::little>;
using Base = vm::MachineLocation::Base;

constexpr unsigned kLeadingConstants = 3;
constexpr uint16_t kDwarfRbp = 6;
constexpr uint16_t kDwarfRsp = 7;

vm::MachineLocation locate(const Parser& parser, const Parser::LocationAccessor& location) {
  auto bytes = static_cast<uint8_t>(location.getSizeInBytes());
  if (location.getKind() == Parser::LocationKind::Constant)
    return {Base::Constant, bytes, static_cast<int32_t>(location.getSmallConstant())};
  if (location.getKind() == Parser::LocationKind::ConstantIndex) {
    return {Base::Constant, bytes, static_cast<int64_t>(parser.getConstant(location.getConstantIndex()).getValue())};
  }
  uint16_t base = location.getDwarfRegNum();
  FERRY_ASSERT(location.getKind() == Parser::LocationKind::Indirect && (base == kDwarfRbp || base == kDwarfRsp));
  return {base == kDwarfRbp ? Base::FramePointer : Base::StackPointer, bytes, location.getOffset()};
}

// A vector of references is one wide location.
void addRoots(vm::MachineLocation base, vm::MachineLocation derived, std::vector<vm::RootPair>& roots) {
  if (base.base == Base::Constant || derived.base == Base::Constant) return;
  for (int64_t lane = 0; lane < derived.bytes; lane += gc::kReferenceBytes) {
    vm::RootPair pair{{base.base, gc::kReferenceBytes, base.offset + lane % base.bytes},
                      {derived.base, gc::kReferenceBytes, derived.offset + lane}};
    if (std::ranges::find(roots, pair.derived, &vm::RootPair::derived) == roots.end()) roots.push_back(pair);
  }
}

}  // namespace

std::span<const uint8_t> stackMapSectionOf(const llvm::object::ObjectFile& object) {
  for (const llvm::object::SectionRef& section : object.sections()) {
    if (llvm::cantFail(section.getName()) != ".llvm_stackmaps") continue;
    llvm::StringRef contents = llvm::cantFail(section.getContents());
    return {contents.bytes_begin(), contents.size()};
  }
  return {};
}

size_t frameBytesIn(std::span<const uint8_t> section) {
  return section.empty() ? 0 : Parser({section.data(), section.size()}).getFunction(0).getStackSize();
}

void readStackMaps(std::span<const uint8_t> section, std::span<vm::SiteState> states, vm::CallSites& sites) {
  if (section.empty()) return;
  Parser parser({section.data(), section.size()});
  for (const Parser::RecordAccessor& record : parser.records()) {
    vm::SiteState& state = states[record.getID()];
    state.locations.clear();
    std::vector<vm::RootPair> roots;
    auto at = [&](unsigned index) { return locate(parser, record.getLocation(index)); };
    unsigned firstPair = kLeadingConstants + at(kLeadingConstants - 1).offset;
    for (unsigned index = kLeadingConstants; index < firstPair; index++) state.locations.push_back(at(index));
    for (unsigned index = firstPair; index < record.getNumLocations(); index += 2)
      addRoots(at(index), at(index + 1), roots);
    sites.add(record.getInstructionOffset(), state, roots);
  }
  sites.finish();
}

}  // namespace ferry::jit
