#pragma once

#include <vector>

#include "formats/codecs/packed_entry.hpp"

namespace mipfs::forza {

/// The table at the start of a GeoChunk archive (`.minizip`, magic `PGZP`). It holds no names.
class GeoChunkIndex {
 public:
  explicit GeoChunkIndex(const ByteSource& file);

  size_t size() const { return records_.size(); }

  /// Throws for an entry that is encrypted or whose record makes no sense.
  PackedEntry entry(size_t index) const;

 private:
  struct Record {
    uint64_t start;
    uint32_t size;
    uint16_t method_and_pad;
  };

  void read_records(const ByteSource& file, uint64_t position, uint32_t count, uint32_t page_size);
  uint64_t end_of(size_t index) const;

  uint32_t version_ = 0;
  std::vector<Record> records_;
  uint64_t data_end_ = 0;
  /// Sorted. Filled only if entries share streams, for then the next entry's start is no guide.
  std::vector<uint64_t> starts_;
};

}  // namespace mipfs::forza
