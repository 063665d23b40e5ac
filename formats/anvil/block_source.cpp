#include "formats/anvil/block_source.hpp"

#include <algorithm>

namespace mipfs::anvil {
namespace {

constexpr uint8_t no_framing = 0xFF;

/// Enough for the head of the first record, which is often all that a scan wants of a block.
constexpr size_t first_look = 1024;

// `decoded(chunk, needed)` gives at least the first `needed` bytes of a chunk.

template <typename Decoded>
void copy_chunks(const ChunkTable& table, uint64_t offset, MutableBytes out, const Decoded& decoded) {
  while (!out.empty()) {
    const Chunk chunk = table.chunk_at(offset);
    const size_t skipped = offset - chunk.offset;
    const size_t size = std::min(out.size(), chunk.size - skipped);
    std::memcpy(out.data(), decoded(chunk, skipped + size).data() + skipped, size);
    offset += size;
    out = out.subspan(size);
  }
}

template <typename Decoded>
SharedBytes view_chunks(const ChunkTable& table, uint64_t offset, size_t size, const Decoded& decoded) {
  const Chunk chunk = table.chunk_at(offset);
  const size_t skipped = offset - chunk.offset;
  if (fits(skipped, size, chunk.size)) return decoded(chunk, skipped + size).slice(skipped, size);
  Buffer joined(size);
  copy_chunks(table, offset, joined, decoded);
  return SharedBytes(std::move(joined));
}

std::string origin_in(const ChunkTable& table, const ByteSource& source, uint64_t offset) {
  const Chunk chunk = table.chunk_at(offset);
  return fmt::format("byte {} of the {} chunk at {}", offset - chunk.offset, traits_of(chunk.codec).name,
                     source.origin(chunk.stored_at));
}

class CachedExtent final : public ByteSource {
 public:
  CachedExtent(Storage& storage, FileId file, const Extent& extent)
      : ByteSource(extent.size), storage_(storage), id_(file), file_(storage.file(file)), extent_(extent) {}

  void prepare() const override {
    for_each_chunk([&](const Chunk& chunk) { decoded(chunk); });
  }

  void release() const override {
    for_each_chunk([&](const Chunk& chunk) { storage_.drop_block(key_of(chunk)); });
  }

  std::string origin(uint64_t offset) const override {
    return origin_in(table(), *file_, extent_.offset + offset);
  }

 private:
  ChunkTable table() const {
    const Game& game = *extent_.framing;
    return ChunkTable(storage_.block({id_, extent_.block_at, index_of(game)},
                                     [&] { return ChunkTable::read(*file_, extent_.block_at, game); }));
  }

  template <typename Visit>
  void for_each_chunk(const Visit& visit) const {
    const ChunkTable chunks = table();
    for (uint64_t at = extent_.offset, end = at + extent_.size; at < end;) {
      const Chunk chunk = chunks.chunk_at(at);
      at = chunk.offset + chunk.size;
      visit(chunk);
    }
  }

  /// Blocks may overlap in a damaged file, so the key holds all that the result depends on.
  BlockKey key_of(const Chunk& chunk) const {
    return {
        id_, chunk.stored_at,
        uint64_t{chunk.stored_size} << 32 | uint64_t{chunk.size} << 8 | static_cast<uint8_t>(chunk.codec)};
  }

  SharedBytes decoded(const Chunk& chunk) const {
    return chunk_bytes(chunk, storage_.block(key_of(chunk), [&] {
      return decode_chunk(*file_, chunk, chunk.size, storage_.verifies_checksums());
    }));
  }

  void read_range(uint64_t offset, MutableBytes out) const override {
    copy_chunks(table(), extent_.offset + offset, out, [&](const Chunk& c, size_t) { return decoded(c); });
  }

  SharedBytes view_range(uint64_t offset, size_t size) const override {
    return view_chunks(table(), extent_.offset + offset, size,
                       [&](const Chunk& c, size_t) { return decoded(c); });
  }

  Storage& storage_;
  FileId id_;
  SourcePtr file_;
  Extent extent_;
};

}  // namespace

void Extent::write_to(ByteWriter& out) const {
  out.u8(framing != nullptr ? index_of(*framing) : no_framing).u64(block_at).u64(offset).u32(size);
}

Extent Extent::read_from(Cursor& in) {
  const uint8_t game = in.u8();
  return {game == no_framing ? nullptr : &game_at(game), in.u64(), in.u64(), in.u32()};
}

SourcePtr open_extent(Storage& storage, FileId file, const Extent& extent) {
  if (extent.framing == nullptr) return slice(storage.file(file), extent.offset, extent.size);
  return std::make_shared<CachedExtent>(storage, file, extent);
}

BlockScanner::BlockScanner(const ByteSource& source, uint64_t offset, const Game& game, bool checksums)
    : BlockScanner(source, ChunkTable(SharedBytes(ChunkTable::read(source, offset, game))), checksums) {}

BlockScanner::BlockScanner(const ByteSource& source, ChunkTable table, bool checksums)
    : ByteSource(table.decoded_size()), source_(source), table_(std::move(table)), checksums_(checksums) {}

std::string BlockScanner::origin(uint64_t offset) const { return origin_in(table_, source_, offset); }

void BlockScanner::read_range(uint64_t offset, MutableBytes out) const {
  copy_chunks(table_, offset, out, [&](const Chunk& c, size_t needed) { return decoded(c, needed); });
}

SharedBytes BlockScanner::view_range(uint64_t offset, size_t size) const {
  return view_chunks(table_, offset, size, [&](const Chunk& c, size_t needed) { return decoded(c, needed); });
}

SharedBytes BlockScanner::decoded(const Chunk& chunk, size_t needed) const {
  if (chunk.stored_at == held_at_) {
    if (damage_) std::rethrow_exception(damage_);
    if (needed <= held_.size()) return held_;
  }
  held_at_ = chunk.stored_at;
  held_ = {};
  damage_ = nullptr;
  const size_t wanted = chunk.offset == 0 && needed <= first_look ? first_look : chunk.size;
  try {
    held_ = chunk_bytes(chunk, SharedBytes(decode_chunk(source_, chunk, wanted, checksums_)));
  } catch (const FormatError&) {
    damage_ = std::current_exception();
    throw;
  }
  return held_;
}

}  // namespace mipfs::anvil
