#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/core/byte_source.hpp"

namespace mipfs::forza {

/// What a zip's central directory says of one entry.
struct ZipEntry {
  std::string name;  ///< in UTF-8
  uint64_t header_offset = 0;
  uint64_t packed_size = 0;
  uint64_t size = 0;
  uint32_t crc = 0;
  uint16_t method = 0;
  bool encrypted = false;  ///< by the standard flag
  /// Forza's own extra field, 0x1123. Ordinary zip tools leave it stale.
  std::optional<uint32_t> noted_data_offset{};
};

/// The entries whose names are `wanted`, in file order. It reads nothing but the directory.
std::vector<ZipEntry> read_zip_directory(const ByteSource& file, bool (*wanted)(std::string_view name));

/// Where the entry's packed bytes start, from its local header.
uint64_t find_zip_data(const ByteSource& file, const ZipEntry& entry);

}  // namespace mipfs::forza
