#pragma once

#include <span>
#include <string>

#include "formats/texture/dds_header.hpp"

namespace mipfs {

struct ViewOptions {
  DdsStyle dds_style = DdsStyle::compatible;
  bool flip = false;
};

/// One way of showing every texture: a top-level folder of the mount.
struct View {
  std::string_view name;
  std::string_view extension;
  bool floats_only;
  /// The files in the texture's own folder, or 0 if the texture is one file, which is then part 0.
  uint32_t (*parts)(const TextureInfo& info);
  /// Without the extension. Names rise with the part's number.
  std::string (*part_name)(const TextureInfo& info, uint32_t part);
  /// Exact, and from the description alone.
  uint64_t (*size)(const TextureInfo& info, uint32_t part, const ViewOptions& options);
  SourcePtr (*open)(const Texture& texture, uint32_t part, const ViewOptions& options);

  bool shows(const TextureInfo& info) const { return !floats_only || info.format().is_float(); }
};

/// The first is `dds`.
std::span<const View> views();

}  // namespace mipfs
