#pragma once

#include <deque>
#include <string>

#include "formats/core/byte_source.hpp"

namespace mipfs::forza {

struct NamedEntry {
  size_t index;
  std::string name;
};

/// The entries that may be textures, from a GeoChunk's `ChunkContentsMiniZip<n>.txt`, each with its path
/// below `media`. Position is a line's only link to its entry, so unless there are exactly `count` lines
/// the list is of no use, and this throws a `FormatError`.
std::deque<NamedEntry> read_contents_list(const ByteSource& list, size_t count);

}  // namespace mipfs::forza
