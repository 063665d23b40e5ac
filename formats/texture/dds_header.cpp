#include "formats/texture/dds_header.hpp"

#include "formats/texture/dds_fields.hpp"

namespace mipfs {
namespace {

using namespace dds;

bool uses_dx10(const TextureInfo& info, DdsStyle style) {
  const uint32_t legacy_layers = info.shape == Shape::cube ? 6 : 1;
  return style == DdsStyle::dx10 || info.format().legacy.flags == 0 || info.layers != legacy_layers;
}

void write_legacy_format(ByteWriter& out, const PixelFormat& format) {
  out.u32(format.legacy.flags | (format.is_srgb() ? nvidia_srgb : 0)).u32(format.legacy.fourcc);
  if (format.legacy.flags == dds_fourcc) {
    // Without A2XY, ffmpeg exchanges red and green.
    out.u32(format.coding == Coding::bc5 ? fourcc("A2XY") : 0).zeros(16);
    return;
  }
  out.u32(8U * format.element_bytes);
  for (const Channel& channel : format.rgba) out.u32(channel.mask());
}

}  // namespace

size_t dds_header_size(const TextureInfo& info, DdsStyle style) { return uses_dx10(info, style) ? 148 : 128; }

ByteVector dds_header(const TextureInfo& info, DdsStyle style) {
  const PixelFormat& format = info.format();
  const bool dx10 = uses_dx10(info, style);
  const bool cube = info.shape == Shape::cube;
  const bool volume = info.shape == Shape::volume;

  ByteWriter out;
  out.text("DDS ").u32(124);
  out.u32(required_flags | flag_mip_count | (format.is_block() ? flag_linear_size : flag_pitch) |
          (volume ? flag_depth : 0));
  out.u32(info.height).u32(info.width);
  out.u32(format.is_block() ? info.slice_bytes(0) : format.row_bytes(info.width));
  out.u32(info.depth).u32(info.mips).zeros(36);
  if (!dx10 && format.is_srgb()) {
    out.text("NVTT").u32(nvidia_version);
  } else {
    out.zeros(8);
  }

  out.u32(32);
  if (dx10) {
    out.u32(dds_fourcc).text("DX10").zeros(20);
  } else {
    write_legacy_format(out, format);
  }

  out.u32(caps_texture | (info.mips > 1 ? caps_mipmap | caps_complex : 0) |
          (cube || volume ? caps_complex : 0));
  out.u32((cube ? caps2_all_faces : 0) | (volume ? caps2_volume : 0)).zeros(12);
  if (dx10) {
    // The alpha mode stays 0, the only value that D3DX accepts.
    out.u32(static_cast<uint8_t>(info.dxgi))
        .u32(volume ? dimension_3d : dimension_2d)
        .u32(cube ? misc_cube : 0);
    out.u32(cube ? info.layers / 6 : info.layers).u32(0);
  }
  return out.take();
}

SourcePtr dds_file(const Texture& texture, DdsStyle style) {
  const SourcePtr header = memory_source(dds_header(texture.info, style));
  return join({{header, 0, header->size()}, {texture.pixels, 0, texture.info.total_bytes()}});
}

}  // namespace mipfs
