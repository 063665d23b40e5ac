#include "formats/anvil/locator.hpp"

namespace mipfs::anvil {

ByteVector Locator::bytes() const {
  ByteWriter out;
  out.u8(static_cast<uint8_t>(order));
  for (const Piece& piece : pieces) piece.extent.write_to(out.u32(piece.file));
  return out.take();
}

Locator Locator::parse(Bytes bytes) {
  Cursor in(bytes, "the locator");
  Locator locator{LayerOrder{in.u8()}};
  while (in.remaining() > 0) locator.pieces.push_back({in.u32(), Extent::read_from(in)});
  return locator;
}

SourcePtr Locator::open(const TextureInfo& info, Storage& storage) const {
  std::vector<Range> ranges;
  ranges.reserve(pieces.size());
  for (const Piece& piece : pieces) {
    ranges.push_back({open_extent(storage, piece.file, piece.extent), 0, piece.extent.size});
  }
  SourcePtr stored = join(std::move(ranges));
  require(stored->size() == info.total_bytes(), "the locator has {} bytes of pixels, not {}", stored->size(),
          info.total_bytes());
  if (order != LayerOrder::by_level || info.layers == 1) return stored;

  std::vector<Range> levels;
  levels.reserve(info.mips);
  for (uint32_t level = 0; level < info.mips; ++level) {
    levels.push_back({stored, info.chain_bytes(level) * info.layers, info.level_bytes(level) * info.layers});
  }
  return regroup_by_layer(info, levels);
}

}  // namespace mipfs::anvil
