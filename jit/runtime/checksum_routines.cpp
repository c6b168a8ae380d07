// Checksums by ISA-L and digests by OpenSSL, which use the processor's instructions for them.
#define OPENSSL_SUPPRESS_DEPRECATED  // Only the old interface compresses a single block.
#include <dlfcn.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <openssl/md5.h>
#include <openssl/sha.h>

#include <array>

#include "jit/runtime/library_routines.h"

namespace ferry::jit::runtime {
namespace {

constexpr uint32_t kCrc32Polynomial = 0xedb88320;
constexpr std::array<uint32_t, 256> kCrc32OfByte = [] {
  std::array<uint32_t, 256> table{};
  for (uint32_t value = 0; value < table.size(); value++) {
    uint32_t& crc = table[value] = value;
    for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1) * kCrc32Polynomial;
  }
  return table;
}();

// A context begins with the words that the JDK keeps in an array, and a transform uses no more of it.
static_assert(offsetof(MD5_CTX, A) == 0 && offsetof(SHA_CTX, h0) == 0 && offsetof(SHA256_CTX, h) == 0 &&
              offsetof(SHA512_CTX, h) == 0);

constexpr struct {
  std::string_view className;
  const char* transform;
  int32_t blockBytes;
} kDigests[] = {
    {"sun/security/provider/MD5", "MD5_Transform", MD5_CBLOCK},
    {"sun/security/provider/SHA", "SHA1_Transform", SHA_CBLOCK},
    {"sun/security/provider/SHA2", "SHA256_Transform", SHA256_CBLOCK},
    {"sun/security/provider/SHA5", "SHA512_Transform", SHA512_CBLOCK},
};

}  // namespace

uint32_t updateCrc32(uint32_t crc, const uint8_t* bytes, int32_t length) { return crc32_gzip_refl(crc, bytes, length); }

uint32_t updateCrc32WithByte(uint32_t crc, int32_t value) {
  return ~(kCrc32OfByte[static_cast<uint8_t>(~crc ^ value)] ^ ~crc >> 8);
}

uint32_t updateCrc32c(uint32_t crc, uint8_t* bytes, int32_t length) { return crc32_iscsi(bytes, length, crc); }

uint32_t updateAdler32(uint32_t adler, const uint8_t* bytes, int32_t length) {
  return isal_adler32(adler, bytes, length);
}

// OpenSSL is large, so only a program that computes digests loads it.
Compression findCompression(std::string_view className) {
  for (const auto& digest : kDigests) {
    if (digest.className != className) continue;
    static void* const library = dlopen("libcrypto.so.3", RTLD_LAZY | RTLD_LOCAL);
    void* transform = library != nullptr ? dlsym(library, digest.transform) : nullptr;
    return {reinterpret_cast<decltype(Compression::function)>(transform), digest.blockBytes};
  }
  return {};
}

}  // namespace ferry::jit::runtime
