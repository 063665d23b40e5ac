#include "formats/dds/dds_reader.hpp"

#include "formats/core/cursor.hpp"
#include "formats/core/limits.hpp"
#include "formats/texture/dds_fields.hpp"

namespace mipfs::dds {
namespace {

StoredFormat read_legacy_format(const Cursor& header) {
  Cursor in = header.at(80);
  const uint32_t flags = in.u32();
  const uint32_t code = in.u32();
  const Masks masks{in.u32(), {in.u32(), in.u32(), in.u32(), in.u32()}};
  const bool named = code != 0 && (flags == 0 || (flags & dds_fourcc) != 0);
  StoredFormat format = named ? format_named(code) : format_with_masks(flags, masks);
  format.dxgi = with_srgb(format.dxgi, header.at(68).text(4) == "NVTT" && (flags & nvidia_srgb) != 0);
  return format;
}

void read_shape(const Cursor& header, bool dx10, TextureInfo& info) {
  const uint32_t caps2 = header.at(112).u32();
  bool volume = (header.at(8).u32() & flag_depth) != 0 || (caps2 & caps2_volume) != 0;
  bool cube = (caps2 & caps2_cube) != 0;
  uint32_t count = 1;
  if (dx10) {
    Cursor in = header.at(132);
    const uint32_t dimension = in.u32();
    require(dimension == 0 || (dimension >= dimension_1d && dimension <= dimension_3d),
            "resource dimension {} is not a texture", dimension);
    if (dimension != 0) volume = dimension == dimension_3d;
    if (dimension == dimension_1d) info.height = 1;
    cube |= (in.u32() & misc_cube) != 0;
    count = std::max(1U, in.u32());
    require(count <= max_layers, "{} layers are past the limit of {}", count, max_layers);
  } else if (cube) {
    require((caps2 & caps2_all_faces) == caps2_all_faces, "the cube has only {} of its 6 faces",
            std::popcount(caps2 & caps2_all_faces & ~caps2_cube));
  }

  info.layers = cube ? 6 * count : count;
  info.depth = volume ? std::max(1U, header.at(24).u32()) : 1;
  if (count > 1) info.shape = Shape::array;
  if (cube) info.shape = Shape::cube;
  if (info.depth > 1) info.shape = Shape::volume;
}

/// Some old tools pad rows to 4 bytes, and others only declare that they do. The file's size tells which.
void require_packed_rows(const Cursor& in, const Header& header, uint64_t spare_bytes) {
  const TextureInfo& info = header.info;
  const uint64_t row = header.widened_from ? info.width * (header.widened_from->bits / 8)
                                           : info.format().row_bytes(info.width);
  const uint64_t pitch = in.at(20).u32();
  const bool declares_padding =
      (in.at(8).u32() & flag_pitch) != 0 && pitch > row && pitch == round_up(row, 4);
  require(!declares_padding || info.height == 1 || spare_bytes < (pitch - row) * info.height,
          "rows that are padded from {} to {} bytes are not supported", row, pitch);
}

}  // namespace

bool starts_like_dds(Bytes start) {
  return start.size() >= 8 && as_text(start).starts_with("DDS ") && load<uint32_t>(&start[4]) == 124;
}

Header read_header(Bytes start, uint64_t file_size) {
  require(starts_like_dds(start), "the file does not start with \"DDS \" and a header size of 124");
  const Cursor in(start, "the DDS header");
  const bool dx10 = in.at(84).text(4) == "DX10";
  const StoredFormat format =
      dx10 ? StoredFormat{.dxgi = dxgi_from_number(in.at(128).u32()),
                          .premultiplied = (in.at(144).u32() & 7) == alpha_premultiplied}
           : read_legacy_format(in);

  TextureInfo info{.dxgi = format.dxgi,
                   .width = in.at(16).u32(),
                   .height = in.at(12).u32(),
                   .mips = std::max(1U, in.at(28).u32()),
                   .swizzle = format.swizzle};
  read_shape(in, dx10, info);
  // Levels past the one-pixel level are only trailing bytes, unless another layer follows them.
  if (info.layers == 1) info.mips = std::min(info.mips, full_chain(info.width, info.height, info.depth));
  info.check();

  const Header header{info, dx10 ? longest_header : 128, format.premultiplied, format.widened_from};
  const uint64_t needed = header.size + header.stored_bytes();
  require(needed <= file_size, "the file is cut short: it has {} bytes, and {}x{} {} with {} mips needs {}",
          file_size, info.width, info.height, info.format().name, info.mips, needed);
  require_packed_rows(in, header, file_size - needed);
  return header;
}

}  // namespace mipfs::dds
