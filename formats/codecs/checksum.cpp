#include "formats/codecs/checksum.hpp"

#include <libdeflate.h>
#include <xxhash.h>

namespace mipfs {

// libdeflate takes a null pointer, which an empty span may hold, as a request for the initial value.

uint32_t crc32_of(Bytes bytes, uint32_t running) {
  return bytes.empty() ? running : libdeflate_crc32(running, bytes.data(), bytes.size());
}

uint32_t adler32_of(Bytes bytes, uint32_t running) {
  return bytes.empty() ? running : libdeflate_adler32(running, bytes.data(), bytes.size());
}

uint64_t hash_of(Bytes bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace mipfs
