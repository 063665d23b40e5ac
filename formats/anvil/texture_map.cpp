#include <algorithm>

#include "formats/anvil/payload.hpp"
#include "formats/core/limits.hpp"

namespace mipfs::anvil {
namespace {

constexpr uint32_t max_levels = std::bit_width(max_side);
constexpr size_t mip_row_bytes = 9;
constexpr uint8_t image_follows = 0;
constexpr uint8_t no_image = 3;

enum class Dimension : uint32_t { flat = 1, cube = 2, volume = 3 };

/// The fields that a TextureMap holds twice.
struct Description {
  uint32_t width;
  uint32_t height;
  uint32_t depth;
  uint32_t array_size;
  uint32_t format;
  uint32_t dimension;
  uint32_t mips;
};

Description read_description(const Cursor& in, const DescriptionLayout& layout) {
  Cursor size = in.at(layout.size_at);
  return {size.u32(),
          size.u32(),
          size.u32(),
          layout.array_size_at != 0 ? in.at(layout.array_size_at).u32() : 1,
          in.at(layout.format_at).u32(),
          in.at(layout.dimension_at).u32(),
          in.at(layout.mips_at).u32()};
}

void require_agreement(const Description& first, const Description& second) {
  const auto agree = [&](std::string_view name, uint32_t Description::* field) {
    require(first.*field == second.*field, "the two copies of the {} disagree: {} and {}", name, first.*field,
            second.*field);
  };
  agree("width", &Description::width);
  agree("height", &Description::height);
  agree("depth", &Description::depth);
  agree("array size", &Description::array_size);
  agree("format code", &Description::format);
  agree("dimension", &Description::dimension);
  agree("mip count", &Description::mips);
}

TextureInfo info_of(const Description& stated, uint32_t gamma, const Game& game) {
  const auto format = std::ranges::find(game.formats, stated.format, &FormatCode::code);
  require(format != game.formats.end(), "format code {} is not known for {}", stated.format, game.name);
  require(gamma <= 1, "gamma {} is neither linear (0) nor sRGB (1)", gamma);
  require(stated.depth <= max_layers && stated.array_size <= max_layers,
          "depth {} or array size {} is past the limit of {}", stated.depth, stated.array_size, max_layers);
  TextureInfo info{with_srgb(format->dxgi, gamma == 1), stated.width, stated.height,
                   std::max(1U, stated.mips)};
  switch (Dimension{stated.dimension}) {
    case Dimension::flat:
      info.layers = stated.depth * stated.array_size;
      info.shape = info.layers > 1 ? Shape::array : Shape::flat;
      break;
    case Dimension::cube:
      info.layers = stated.depth * stated.array_size * 6;
      info.shape = Shape::cube;
      break;
    case Dimension::volume:
      info.layers = stated.array_size;
      info.depth = stated.depth;
      info.shape = Shape::volume;
      break;
    default:
      fail("dimension {} is not 2D (1), a cube (2) or a volume (3)", stated.dimension);
  }
  info.check();
  return info;
}

/// Finds the chain of levels that fills the pixels exactly.
void fit_levels(TextureMap& map) {
  TextureInfo& info = map.info;
  const auto apart = static_cast<uint32_t>(map.mip_ids.size());
  const auto inline_bytes = [&](uint32_t mips) {
    return (info.chain_bytes(mips) - info.chain_bytes(apart)) * info.layers;
  };
  // A few maps hold a longer chain than they state.
  for (const uint32_t mips : {info.mips, full_chain(info.width, info.height, info.depth)}) {
    if (apart > mips || inline_bytes(mips) != map.pixels.size) continue;
    info.mips = mips;
    info.check();
    return;
  }
  require(apart <= info.mips, "{} CompiledMips are listed for {} levels", apart, info.mips);

  // DDS halves a volume's depth with each level. Of one that keeps its depth, it can hold only the first.
  uint64_t slices = 0;
  for (uint32_t level = apart; level < info.mips; ++level) slices += info.slice_bytes(level);
  require(info.depth > 1 && slices * info.depth == map.pixels.size,
          "the pixels have {} bytes, but levels {} to {} of {}x{} {} take {}", map.pixels.size, apart,
          info.mips - 1, info.width, info.height, info.format().name, inline_bytes(info.mips));
  info.mips = 1;
  map.mip_ids.resize(std::min(apart, 1U));
  map.pixels.size = apart == 0 ? info.total_bytes() : 0;
  map.lower_levels_omitted = true;
}

/// The fields before the pixels.
class Head {
 public:
  Head(const Region& payload, const MapLayout& layout)
      : layout_(layout),
        bytes_(payload.view(
            0, std::min<uint64_t>(payload.size(), layout.length_at + 4 + max_levels * mip_row_bytes))) {}

  Cursor before_list() const { return {bytes_.bytes(), "the TextureMap"}; }

  uint64_t listed_mips() const {
    return layout_.mip_list_at != 0 ? before_list().at(layout_.mip_list_at).u32() : 0;
  }

  /// For the layout's offsets that lie after the list of CompiledMips, which moves them.
  uint64_t shift() const { return listed_mips() * mip_row_bytes; }
  Cursor after_list() const {
    Cursor in = before_list().skip(shift());
    return {in.bytes(in.remaining()), "the TextureMap"};
  }

  std::vector<uint64_t> mip_ids() const {
    require(listed_mips() <= max_levels, "{} CompiledMips are listed, and no texture has over {} levels",
            listed_mips(), max_levels);
    std::vector<uint64_t> ids(listed_mips());
    Cursor in = before_list().at(layout_.mip_list_at + 4);
    for (uint64_t& id : ids) id = in.skip(1).u64();
    return ids;
  }

 private:
  const MapLayout& layout_;
  SharedBytes bytes_;
};

}  // namespace

bool has_layout_of(const Region& payload, const Game& game) {
  if (payload.size() < game.map.length_at) return false;
  const uint64_t at = game.map.compiled_class_at + Head(payload, game.map).shift();
  return fits(at, 4, payload.size()) &&
         load<uint32_t>(payload.view(at, 4).data()) == compiled_texture_map_class;
}

TextureMap read_texture_map(const Region& payload, const Game& game) {
  const MapLayout& layout = game.map;
  const Head head(payload, layout);
  TextureMap map{.mip_ids = head.mip_ids()};

  const Cursor compiled = head.after_list();
  const uint8_t tag = compiled.at(layout.tag_at).u8();
  require(tag != no_image || payload.size() > head.shift() + layout.length_at, "the TextureMap has no image");
  require(tag == image_follows && compiled.at(layout.compiled_class_at).u32() == compiled_texture_map_class,
          "the TextureMap has no CompiledTextureMap where {} keeps it", game.name);

  const uint64_t length = compiled.at(layout.length_at).u32();
  const uint64_t pixels_at = head.shift() + layout.length_at + 4;
  require(pixels_at + length + layout.tail_bytes == payload.size(),
          "the TextureMap has {} bytes, but with {} of pixels, one of {} has {}", payload.size(), length,
          game.name, pixels_at + length + layout.tail_bytes);
  if (layout.padded_length_at != 0) {
    const uint32_t padded = compiled.at(layout.padded_length_at).u32();
    require(padded == length + 4, "the two pixel lengths disagree: {} and {}", padded, length);
  }
  map.pixels = payload.part(pixels_at, length).extent;

  const Description stated = read_description(head.before_list(), layout.first);
  const SharedBytes tail = payload.view(pixels_at + length, layout.tail_bytes);
  const Cursor second = layout.tail_bytes != 0 ? Cursor(tail.bytes(), "the TextureMap") : compiled;
  require_agreement(stated, read_description(second, layout.second));

  map.info = info_of(stated, head.before_list().at(layout.gamma_at).u32(), game);
  fit_levels(map);
  require(game.layer_order != LayerOrder::unknown || map.info.layers == 1 || map.info.mips == 1,
          "the order of {} layers with {} levels each is not known for {}", map.info.layers, map.info.mips,
          game.name);
  return map;
}

}  // namespace mipfs::anvil
