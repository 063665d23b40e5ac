#pragma once

#include "formats/core/bytes.hpp"

namespace mipfs {

/// zlib's CRC-32. Pass the last result as `running` to continue it.
uint32_t crc32_of(Bytes bytes, uint32_t running = 0);

/// zlib's Adler-32, which starts from 1.
uint32_t adler32_of(Bytes bytes, uint32_t running = 1);

/// The Adler-32 of two byte strings one after the other, from that of each.
uint32_t adler32_joined(uint32_t first, uint32_t second, size_t second_size);

/// XXH3, which is the same on every machine and in every release.
uint64_t hash_of(Bytes bytes, uint64_t seed = 0);
inline uint64_t hash_of(std::string_view text, uint64_t seed = 0) { return hash_of(bytes_of(text), seed); }

}  // namespace mipfs
