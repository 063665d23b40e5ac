#include "formats/codecs/checksum.hpp"

#include <libdeflate.h>
#include <xxhash.h>
#include <zlib.h>

namespace mipfs {

// libdeflate takes a null pointer, which an empty span may hold, as a request for the initial value.

uint32_t crc32_of(Bytes bytes, uint32_t running) {
  return bytes.empty() ? running : libdeflate_crc32(running, bytes.data(), bytes.size());
}

uint32_t adler32_of(Bytes bytes, uint32_t running) {
  return bytes.empty() ? running : libdeflate_adler32(running, bytes.data(), bytes.size());
}

uint32_t adler32_joined(uint32_t first, uint32_t second, size_t second_size) {
  return static_cast<uint32_t>(adler32_combine(first, second, static_cast<z_off_t>(second_size)));
}

uint64_t hash_of(Bytes bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace mipfs
