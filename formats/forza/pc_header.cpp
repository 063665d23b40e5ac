#include "formats/forza/pc_header.hpp"

#include "formats/core/limits.hpp"

namespace mipfs::forza {
namespace {

constexpr uint8_t cube_flag = 1;
constexpr uint8_t premultiplied_flag = 2;
constexpr size_t record_size = 12;

void choose_shape(PcHeader& header, uint32_t slices, uint32_t depth, bool cube) {
  TextureInfo& info = header.info;
  require(depth <= max_layers, "depth {} is past the limit of {}", depth, max_layers);
  if (cube) {
    info.shape = Shape::cube;
    info.layers = slices;
    info.depth = depth;
  } else if (depth > 1 && slices == 1 && info.mips == 1) {
    info.shape = Shape::volume;
    info.depth = depth;
  } else {
    info.layers = slices * depth;
    info.shape = info.layers > 1 ? Shape::array : Shape::flat;
    header.stacked_layers = depth;
  }
}

void check_records(const Cursor& in, const PcHeader& header, uint32_t slices_at, uint32_t slices,
                   uint32_t transcoding) {
  const TextureInfo& info = header.info;
  const uint32_t first_encoding = in.at(slices_at).u32();
  const std::string_view hint = transcoding == 0 ? "" : "transcoded pixels are not supported: ";
  uint64_t position = 0;
  for (uint32_t slice = 0; slice < slices; ++slice) {
    Cursor record = in.at(slices_at + slice * record_size);
    const uint32_t encoding = record.u32();
    require(encoding == first_encoding, "slice {} has encoding {}, but slice 0 has {}", slice, encoding,
            first_encoding);
    Cursor mips = in.at(record.u32());
    for (uint32_t mip = 0; mip < info.mips; ++mip, mips.skip(4)) {
      const uint64_t expected = info.level_bytes(mip) * header.stacked_layers;
      const uint32_t size = mips.u32();
      const uint32_t offset = mips.u32();
      require(size == expected, "{}mip {} of slice {} has {} bytes, where {}x{} {} takes {}", hint, mip,
              slice, size, info.level_width(mip), info.level_height(mip), info.format().name, expected);
      require(offset == position, "mip {} of slice {} is at {} in the blob, not at {} after the one before",
              mip, slice, offset, position);
      position += size;
    }
  }
}

}  // namespace

PcHeader read_pc_header(Bytes header, uint32_t data_size) {
  Cursor in(header, "the texture header");
  PcHeader result;
  TextureInfo& info = result.info;
  result.guid = read_guid(in.seek(8));
  info.width = in.u32();
  info.height = in.u32();
  const uint32_t depth = in.u32();
  const uint32_t slices = in.u16() & 0x3FFFU;
  info.mips = in.u8();
  const uint8_t flags = in.u8();
  const uint32_t transcoding = in.u32();
  const uint32_t profile = in.skip(4).u32();
  result.addressing = in.u32();
  const uint32_t slices_at = in.u32();

  result.premultiplied = (flags & premultiplied_flag) != 0;
  info.dxgi = format_for(in.at(slices_at).u32(), transcoding, profile);
  choose_shape(result, slices, depth, (flags & cube_flag) != 0);
  info.check();
  check_records(in, result, slices_at, slices, transcoding);
  require(info.total_bytes() == data_size, "the mips take {} bytes, but the blob has {}", info.total_bytes(),
          data_size);
  return result;
}

SourcePtr pc_pixels(const TextureInfo& info, uint32_t stacked_layers, const SourcePtr& data) {
  if (stacked_layers == 1) return data;
  require(stacked_layers > 0 && info.layers % stacked_layers == 0, "{} layers are not stacks of {}",
          info.layers, stacked_layers);
  TextureInfo stack = info;
  stack.layers = stacked_layers;
  std::vector<Range> stacks;
  for (uint64_t position = 0; position < info.total_bytes();) {
    std::vector<Range> levels;
    for (uint32_t mip = 0; mip < info.mips; ++mip) {
      levels.push_back({data, position, info.level_bytes(mip) * stacked_layers});
      position += levels.back().size;
    }
    stacks.push_back({regroup_by_layer(stack, levels), 0, stack.total_bytes()});
  }
  return join(std::move(stacks));
}

}  // namespace mipfs::forza
