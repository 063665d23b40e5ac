#include "formats/burnout/stored_texture.hpp"

namespace mipfs::burnout {

SourcePtr StoredTexture::pixels(SourcePtr part) const {
  if (!levels.empty()) return tiling::untile(std::move(part), info, levels, conversion);
  const SourcePtr converted = tiling::convert(std::move(part), conversion);
  const uint64_t layer_bytes = info.chain_bytes(info.mips);
  std::vector<Range> layers;
  layers.reserve(info.layers);
  for (uint32_t layer = 0; layer < info.layers; ++layer)
    layers.push_back({converted, layer * layer_stride, layer_bytes});
  return join(std::move(layers));
}

StoredTexture read_texture_header(Edition edition, Bytes header, uint64_t part_size) {
  switch (edition.platform) {
    case Platform::pc:
    case Platform::decompilation:
      return read_pc_header(edition, header, part_size);
    case Platform::ps3:
      return read_ps3_header(edition.game, header, part_size);
    case Platform::xbox360:
      return read_xbox360_header(header, part_size);
    default:
      fail("the layout of {} textures is not known", edition.platform == Platform::vita ? "Vita" : "Wii U");
  }
}

void require_part_holds(uint64_t layout_size, uint64_t part_size) {
  require(layout_size <= part_size, "the layout takes {} bytes, but {} bytes of pixels are stored",
          layout_size, part_size);
}

void set_swizzle(TextureInfo& info, Swizzle swizzle) {
  constexpr Swizzle when_absent{Pick::zero, Pick::zero, Pick::zero, Pick::one};
  Swizzle plain = no_swizzle;
  for (size_t channel = 0; channel < plain.size(); ++channel) {
    if (info.format().rgba[channel].bits == 0 && swizzle[channel] == when_absent[channel])
      plain[channel] = swizzle[channel];
  }
  info.swizzle = swizzle == plain ? no_swizzle : swizzle;
}

}  // namespace mipfs::burnout
