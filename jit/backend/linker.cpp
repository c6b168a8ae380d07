#include "jit/backend/linker.h"

#include <llvm/ExecutionEngine/Orc/EPCDynamicLibrarySearchGenerator.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>

#include <atomic>

#include "gc/base/assert.h"
#include "jit/backend/code_cache_memory.h"

namespace ferry::jit {
namespace {

namespace orc = llvm::orc;
using llvm::cantFail;
using llvm::object::SymbolRef;

// Everything that ORC holds for one function belongs to that function's tracker.
class TrackedMemory final : public vm::LinkedMemory {
 public:
  TrackedMemory(orc::ResourceTrackerSP tracker, std::atomic<bool>& hasDeadNames)
      : tracker_(std::move(tracker)), hasDeadNames_(hasDeadNames) {}

  // Merely dropping the tracker would hand its resources to the library, for good.
  ~TrackedMemory() override {
    cantFail(tracker_->remove());
    hasDeadNames_ = true;
  }

 private:
  orc::ResourceTrackerSP tracker_;
  std::atomic<bool>& hasDeadNames_;
};

// Code runs in this process, and ORC does all its work on the thread that asks for it.
std::unique_ptr<orc::ExecutorProcessControl> thisProcess() {
  return cantFail(orc::SelfExecutorProcessControl::Create(
      /*SSP=*/nullptr, std::make_unique<orc::InPlaceTaskDispatcher>(), std::make_unique<CodeCacheMemory>()));
}

SymbolRef functionIn(const llvm::object::ObjectFile& object) {
  for (const SymbolRef& symbol : object.symbols()) {
    if (cantFail(symbol.getType()) == SymbolRef::ST_Function) return symbol;
  }
  fatal("an object file defines no function");
}

}  // namespace

class Linker::Session {
 public:
  Session() {
    library_.addGenerator(cantFail(orc::EPCDynamicLibrarySearchGenerator::GetForTargetProcess(session_)));
    session_.setErrorReporter([this](llvm::Error error) { causeOfFailure_ = llvm::toString(std::move(error)); });
  }

  ~Session() { cantFail(session_.endSession()); }

  llvm::Expected<LinkedFunction> link(const llvm::object::ObjectFile& object) {
    // ORC keeps the name of a removed symbol until it is told to sweep its pool.
    if (hasDeadNames_.exchange(false)) session_.getSymbolStringPool()->clearDeadEntries();

    orc::ResourceTrackerSP tracker = library_.createResourceTracker();
    auto memory = std::make_unique<TrackedMemory>(tracker, hasDeadNames_);
    auto buffer = llvm::MemoryBuffer::getMemBuffer(object.getMemoryBufferRef(), /*RequiresNullTerminator=*/false);
    if (llvm::Error error = layer_.add(tracker, std::move(buffer))) return error;

    // It is the lookup that links. Its own error says only that the symbol failed; the reporter hears why.
    SymbolRef function = functionIn(object);
    llvm::Expected<orc::ExecutorSymbolDef> found = session_.lookup({&library_}, cantFail(function.getName()));
    if (!found) {
      llvm::consumeError(found.takeError());
      return llvm::createStringError(causeOfFailure_);
    }

    // JITLink moves a section as a whole.
    Address entry = found->getAddress().getValue();
    Address begin = entry - cantFail(function.getValue());
    return LinkedFunction{entry, {begin, begin + cantFail(function.getSection())->getSize()}, std::move(memory)};
  }

 private:
  orc::ExecutionSession session_{thisProcess()};
  orc::ObjectLinkingLayer layer_{session_};
  orc::JITDylib& library_ = session_.createBareJITDylib("methods");
  std::string causeOfFailure_;
  std::atomic<bool> hasDeadNames_ = false;
};

Linker::Linker() : session_(std::make_unique<Session>()) {}

Linker::~Linker() = default;

llvm::Expected<LinkedFunction> Linker::link(const llvm::object::ObjectFile& object) { return session_->link(object); }

}  // namespace ferry::jit
