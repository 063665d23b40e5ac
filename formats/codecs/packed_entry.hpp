#pragma once

#include <optional>

#include "formats/codecs/codec.hpp"
#include "formats/core/byte_writer.hpp"
#include "formats/core/cursor.hpp"
#include "formats/core/storage.hpp"

namespace mipfs {

/// One stream in a file that decodes as a whole: a zip entry, a bundle's part, or a loose file itself.
struct PackedEntry {
  uint64_t offset = 0;
  uint64_t packed_size = 0;
  uint64_t size = 0;
  Codec codec = Codec::stored;
  std::optional<uint32_t> crc{};  ///< of the decoded bytes

  /// Throws unless it lies within the file, and its size is possible and within `max_decoded_bytes`.
  void check(uint64_t file_size) const;

  /// For locators. Only an entry that passed `check` can be written.
  void write_to(ByteWriter& out) const;
  static PackedEntry read_from(Cursor& in);
};

/// The first `size` decoded bytes, or all if there are fewer, reading little more than it takes.
/// It checks the entry first. Nothing is cached or checksummed: this is for scans.
Buffer read_entry_start(const ByteSource& file, const PackedEntry& entry, size_t size);

/// The decoded bytes. A short read near the start decodes only that far. Any other decodes the whole
/// entry through the cache, and holds on to it for as long as the source lives.
SourcePtr open_entry(Storage& storage, FileId file, const PackedEntry& entry);

}  // namespace mipfs
