#pragma once

#include <exception>

#include "formats/anvil/block.hpp"
#include "formats/core/storage.hpp"

namespace mipfs::anvil {

/// A stretch of a block's decoded bytes, or of a loose file itself.
struct Extent {
  const Game* framing = nullptr;  ///< whose kind of block it is; null for a loose file
  uint64_t block_at = 0;
  uint64_t offset = 0;
  uint64_t size = 0;

  /// The part of `part_size` bytes that starts `skipped` bytes in.
  Extent part(uint64_t skipped, uint64_t part_size) const {
    return {framing, block_at, offset + skipped, part_size};
  }

  void write_to(ByteWriter& out) const;
  static Extent read_from(Cursor& in);
};

/// The extent's bytes, without any I/O yet. A read decodes the chunks it touches, through the cache.
SourcePtr open_extent(Storage& storage, FileId file, const Extent& extent);

/// A block's decoded bytes, for a scan that goes through them once. It holds one chunk, and leaves the
/// shared cache to readers. Unlike other byte sources it is for one thread.
class BlockScanner final : public ByteSource {
 public:
  BlockScanner(const ByteSource& source, uint64_t offset, const Game& game, bool checksums);

  uint64_t stored_end() const { return table_.stored_end(); }
  std::string origin(uint64_t offset) const override;

 private:
  BlockScanner(const ByteSource& source, ChunkTable table, bool checksums);

  void read_range(uint64_t offset, MutableBytes out) const override;
  SharedBytes view_range(uint64_t offset, size_t size) const override;
  SharedBytes decoded(const Chunk& chunk, size_t needed) const;

  const ByteSource& source_;
  ChunkTable table_;
  bool checksums_;
  mutable uint64_t held_at_ = 0;
  mutable SharedBytes held_;
  /// In place of `held_`, so that a bad chunk is tried once, however many records it holds.
  mutable std::exception_ptr damage_;
};

}  // namespace mipfs::anvil
