#include "fs/views.hpp"

#include <fmt/core.h>

#include "formats/images/exr.hpp"
#include "formats/images/png.hpp"
#include "formats/images/thumbnail.hpp"

namespace mipfs {
namespace {

uint32_t one_file(const TextureInfo& /*info*/) { return 0; }

/// Padded so that the order of names is the order of layers.
std::string layer_name(uint32_t layer, uint32_t layers) {
  return fmt::format("layer{:0{}}", layer, layers > 1000 ? 4 : 3);
}

uint32_t surface_count(const TextureInfo& info) { return info.layers * info.mips; }

std::string surface_name(const TextureInfo& info, uint32_t surface) {
  const std::string layer = info.layers > 1 ? layer_name(surface / info.mips, info.layers) + "_" : "";
  return fmt::format("{}mip{:02}", layer, surface % info.mips);
}

Texture surface_of(const Texture& texture, uint32_t surface) {
  const TextureInfo& info = texture.info;
  const uint32_t level = surface % info.mips;
  return {info.level(level),
          slice(texture.pixels, info.level_offset(surface / info.mips, level), info.level_bytes(level))};
}

uint32_t pictures_if_layered(const TextureInfo& info) {
  return info.shape == Shape::flat ? 0 : picture_count(info);
}

std::string picture_name(const TextureInfo& info, uint32_t picture) {
  return layer_name(picture, picture_count(info));
}

using Info = const TextureInfo&;
using Options = const ViewOptions&;

constexpr auto all_views = std::to_array<View>({
    {.name = "dds",
     .extension = ".dds",
     .floats_only = false,
     .parts = one_file,
     .part_name = nullptr,
     .size = [](Info info, uint32_t, Options o) { return dds_size(info, o.dds_style); },
     .open = [](const Texture& t, uint32_t, Options o) { return dds_file(t, o.dds_style); }},
    {.name = "mips",
     .extension = ".dds",
     .floats_only = false,
     .parts = surface_count,
     .part_name = surface_name,
     .size = [](Info info, uint32_t part,
                Options o) { return dds_size(info.level(part % info.mips), o.dds_style); },
     .open = [](const Texture& t, uint32_t part,
                Options o) { return dds_file(surface_of(t, part), o.dds_style); }},
    {.name = "png",
     .extension = ".png",
     .floats_only = false,
     .parts = pictures_if_layered,
     .part_name = picture_name,
     .size = [](Info info, uint32_t, Options) { return png_size(info); },
     .open = [](const Texture& t, uint32_t part, Options o) { return png_file(t, part, o.flip); }},
    {.name = "exr",
     .extension = ".exr",
     .floats_only = true,
     .parts = pictures_if_layered,
     .part_name = picture_name,
     .size = [](Info info, uint32_t, Options) { return exr_size(info); },
     .open = [](const Texture& t, uint32_t part, Options o) { return exr_file(t, part, o.flip); }},
    {.name = "thumbs",
     .extension = ".png",
     .floats_only = false,
     .parts = one_file,
     .part_name = nullptr,
     .size = [](Info info, uint32_t, Options) { return thumbnail_size(info); },
     .open = [](const Texture& t, uint32_t, Options o) { return thumbnail_file(t, o.flip); }},
});

}  // namespace

std::span<const View> views() { return all_views; }

}  // namespace mipfs
