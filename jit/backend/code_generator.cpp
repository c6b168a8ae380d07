#include "jit/backend/code_generator.h"

#include <llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h>
#include <llvm/ExecutionEngine/RTDyldMemoryManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/DynamicLibrary.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "jit/backend/stack_maps.h"

namespace ferry::jit {
namespace {

constexpr const char* kLlvmOptions[] = {
    "ferry",
    // A loop's guarded copy is large, but it must exist for the other to have no guards.
    "-unswitch-threshold=2000",
    // It would turn min and max into branches, which dynamic programming mispredicts.
    "-x86-cmov-converter=false",
    // What a loop of 512-bit vectors leaves over is too much for scalar code.
    "-epilogue-vectorization-minimum-VF=4",
    // These save a quarter of the back end's time, and the code is no slower.
    "-disable-post-ra",
    "-disable-x86-domain-reassignment",
    "-cgpp-huge-func=0",
};

// The stack is checked before the frame is made, so the frame must fit well inside the room below the limit.
constexpr size_t kMaxFrameBytes = 32 * kKiB;

// Code and its constants go to the code cache. The stack maps are needed only until they have been read.
class CodeCacheMemory final : public llvm::RTDyldMemoryManager {
 public:
  explicit CodeCacheMemory(vm::CompiledCode& code) : code_(code) {}

  uint8_t* allocateCodeSection(uintptr_t bytes, unsigned /*alignment*/, unsigned /*id*/,
                               llvm::StringRef /*name*/) override {
    uint8_t* memory = allocate(bytes);
    code_.begin = addressOf(memory);
    code_.end = code_.begin + bytes;
    return memory;
  }

  uint8_t* allocateDataSection(uintptr_t bytes, unsigned /*alignment*/, unsigned /*id*/, llvm::StringRef name,
                               bool /*isReadOnly*/) override {
    if (name.starts_with(".rodata") || name == ".got") return allocate(bytes);
    uint8_t* memory = scratch_.emplace_back(bytes).data();
    if (name == ".llvm_stackmaps") stackMaps = {memory, bytes};
    return memory;
  }

  void registerEHFrames(uint8_t* /*address*/, uint64_t /*loadAddress*/, size_t /*bytes*/) override {}
  bool finalizeMemory(std::string* /*error*/) override { return false; }

  std::span<const uint8_t> stackMaps;
  bool isFull = false;

 private:
  uint8_t* allocate(size_t bytes) {
    Address memory = code_.allocate(bytes);
    isFull |= memory == 0;
    return memory != 0 ? pointerAt<uint8_t>(memory) : scratch_.emplace_back(bytes).data();
  }

  vm::CompiledCode& code_;
  std::vector<std::vector<uint8_t>> scratch_;
};

}  // namespace

CodeGenerator::CodeGenerator() {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  llvm::sys::DynamicLibrary::LoadLibraryPermanently(nullptr);
  llvm::cl::ParseCommandLineOptions(std::size(kLlvmOptions), kLlvmOptions);
  auto host = llvm::cantFail(llvm::orc::JITTargetMachineBuilder::detectHost());
  host.setCodeModel(llvm::CodeModel::Small)
      .setRelocationModel(llvm::Reloc::PIC_)
      .setCodeGenOptLevel(llvm::CodeGenOptLevel::Default);
  host.getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
  target_ = llvm::cantFail(host.createTargetMachine());
  llvm::MCContext* context = nullptr;
  FERRY_ASSERT(!target_->addPassesToEmitMC(passes_, context, objectStream_));
}

CodeGenerator::~CodeGenerator() = default;

std::unique_ptr<llvm::Module> CodeGenerator::newModule(llvm::LLVMContext& context) const {
  auto module = std::make_unique<llvm::Module>("", context);
  module->setTargetTriple(target_->getTargetTriple().str());
  // References are "non-integral": LLVM must not turn them into integers of its own accord.
  module->setDataLayout(target_->createDataLayout().getStringRepresentation() + "-ni:1");
  return module;
}

std::optional<vm::Refusal> CodeGenerator::generate(llvm::Module& module, std::span<vm::SiteState> states,
                                                   vm::CompiledCode& code) {
  module.setDataLayout(target_->createDataLayout());
  objectFile_.clear();
  passes_.run(module);
  auto object = llvm::cantFail(llvm::object::ObjectFile::createObjectFile({objectFile_, ""}));
  CodeCacheMemory memory(code);
  llvm::RuntimeDyld linker(memory, memory);
  linker.setProcessAllSections(true);
  linker.loadObject(*object);
  if (memory.isFull) return vm::Refusal{vm::kCodeCacheIsFull};
  linker.resolveRelocations();
  if (linker.hasError()) return vm::Refusal{linker.getErrorString().str()};
  if (frameBytesIn(memory.stackMaps) > kMaxFrameBytes) return vm::Refusal{"frame-too-large"};
  code.entry = linker.getSymbol("method").getAddress();
  readStackMaps(memory.stackMaps, states, code.sites);
  return std::nullopt;
}

std::string CodeGenerator::assemblyOf(const llvm::Module& module) const {
  std::unique_ptr<llvm::Module> copy = llvm::CloneModule(module);
  copy->setDataLayout(target_->createDataLayout());
  llvm::SmallString<0> text;
  llvm::raw_svector_ostream out(text);
  {
    llvm::legacy::PassManager passes;
    target_->addPassesToEmitFile(passes, out, nullptr, llvm::CodeGenFileType::AssemblyFile);
    passes.run(*copy);
  }
  return std::string(text);
}

}  // namespace ferry::jit
