// The zlib stream is cut into IDAT chunks: one for its header, one for each row, and one for its end.
// So a row's CRC depends on that row alone, and only the closing Adler-32 depends on them all.
#include "formats/images/png.hpp"

#include <atomic>

#include "formats/codecs/checksum.hpp"
#include "formats/images/banded_rows.hpp"

namespace mipfs {
namespace {

constexpr size_t chunk_head = 8;  // length and type
constexpr size_t chunk_frame = chunk_head + 4;
constexpr size_t block_head = 5;  // of a stored Deflate block
constexpr size_t largest_block = 65535;
constexpr size_t ending_size = chunk_frame + block_head + 4 + chunk_frame;

/// A row's pixels after its filter byte.
size_t line_bytes(const PictureLayout& layout) { return 1 + layout.row_bytes(); }

size_t record_bytes(const PictureLayout& layout) {
  return chunk_frame + ceil_div(line_bytes(layout), largest_block) * block_head + line_bytes(layout);
}

/// The signature, IHDR, sRGB, and the IDAT with the zlib header.
size_t bare_header_size(const PictureLayout& layout) {
  return 8 + (chunk_frame + 13) + (layout.srgb ? chunk_frame + 1 : 0) + (chunk_frame + 2);
}

/// The padding is empty blocks inside the first IDAT. A program that wants only the header stops where that
/// chunk starts, whereas it would have to read through a chunk of padding.
size_t padding_blocks(const PictureLayout& layout) {
  return layout.padding_units(bare_header_size(layout), block_head);
}

void put_block_head(uint8_t* at, size_t size) {
  at[0] = 0;
  store(at + 1, static_cast<uint16_t>(size));
  store(at + 3, static_cast<uint16_t>(~size));
}

/// Puts the length, type and CRC around the `size` bytes that lie `chunk_head` into the chunk.
void frame_chunk(uint8_t* chunk, std::string_view type, size_t size) {
  store(chunk, byte_swap(static_cast<uint32_t>(size)));
  store(chunk + 4, fourcc(type));
  store(chunk + chunk_head + size, byte_swap(crc32_of({chunk + 4, 4 + size})));
}

void append_chunk(ByteVector& file, std::string_view type, Bytes data) {
  const size_t start = file.size();
  file.resize(start + chunk_frame + data.size());
  std::ranges::copy(data, &file[start + chunk_head]);
  frame_chunk(&file[start], type, data.size());
}

ByteVector header_of(const PictureLayout& layout) {
  ByteVector file{0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};
  ByteWriter fields(std::endian::big);
  fields.u32(layout.width).u32(layout.height).u8(8 * bytes_in(layout.sample));
  append_chunk(file, "IHDR", fields.u8(layout.channels == 4 ? 6 : 2).zeros(3).written());
  if (layout.srgb) append_chunk(file, "sRGB", ByteVector{0});

  ByteVector stream{0x78, 0x01};
  stream.resize(2 + padding_blocks(layout) * block_head);
  for (size_t at = 2; at < stream.size(); at += block_head) put_block_head(&stream[at], 0);
  append_chunk(file, "IDAT", stream);
  return file;
}

void make_big_endian(uint8_t* samples, size_t size) {
  // Four at a time: a row of RGBA is a whole number of them.
  constexpr uint64_t low_bytes = 0x00FF00FF00FF00FF;
  for (size_t at = 0; at < size; at += 8) {
    const auto pixel = load<uint64_t>(samples + at);
    store(samples + at, (pixel & low_bytes) << 8 | (pixel >> 8 & low_bytes));
  }
}

class PngRows final : public BandedRows {
 public:
  PngRows(const Picture& rows, bool flip)
      : BandedRows(rows, record_bytes(rows.layout), flip), adlers_(rows.layout.height) {}

  /// Of the whole stream. It decodes the rows that nobody has read yet.
  uint32_t adler32() const {
    uint32_t adler = 1;
    for (uint32_t y = 0; y < adlers_.size(); ++y) {
      const uint32_t row = flipped(y);
      if (adlers_[row] == 0) prepare_row(row);
      adler = adler32_joined(adler, ~adlers_[row], line_bytes(picture().layout));
    }
    return adler;
  }

 private:
  void encode(uint32_t first, uint32_t count, PixelRows records) const override {
    const PictureLayout& layout = picture().layout;
    const size_t size = line_bytes(layout);
    const size_t data_size = record_bytes(layout) - chunk_frame;
    // The line is decoded to the end of its chunk, which is its place unless it takes several blocks.
    const size_t line_offset = chunk_head + data_size - size;
    picture().decode(first, count, {records.first + line_offset + 1, records.pitch});

    for (uint32_t y = 0; y < count; ++y) {
      uint8_t* chunk = row_at(records, y);
      uint8_t* line = chunk + line_offset;
      line[0] = 0;
      if (layout.sample == Sample::u16) make_big_endian(line + 1, size - 1);
      adlers_[first + y].store(~adler32_of({line, size}), std::memory_order_relaxed);
      uint8_t* block = chunk + chunk_head;
      for (size_t done = 0; done < size; done += largest_block, block += block_head + largest_block) {
        put_block_head(block, std::min(largest_block, size - done));
        if (size - done <= largest_block) break;
        std::memmove(block + block_head, line + done, largest_block);
      }
      frame_chunk(chunk, "IDAT", data_size);
    }
  }

  /// For each row of the picture, inverted so that 0 means unknown: no Adler-32 has all its bits set.
  mutable std::vector<std::atomic<uint32_t>> adlers_;
};

class PngEnding final : public ByteSource {
 public:
  explicit PngEnding(std::shared_ptr<const PngRows> rows) : ByteSource(ending_size), rows_(std::move(rows)) {}

  std::string origin(uint64_t /*offset*/) const override { return "the checksum of all rows"; }

 private:
  void read_range(uint64_t offset, MutableBytes out) const override {
    ByteVector ending;
    // An empty block that is marked as the last.
    append_chunk(ending, "IDAT",
                 ByteWriter(std::endian::big).u8(1).u32(0xFFFF).u32(rows_->adler32()).written());
    append_chunk(ending, "IEND", {});
    std::memcpy(out.data(), &ending[offset], out.size());
  }

  std::shared_ptr<const PngRows> rows_;
};

Sample sample_for(const TextureInfo& info) {
  return info.format().is_float() ? Sample::u8 : natural_sample(info.format());
}

}  // namespace

uint64_t png_size(const PictureLayout& layout) {
  return bare_header_size(layout) + padding_blocks(layout) * block_head +
         uint64_t{layout.height} * record_bytes(layout) + ending_size;
}

SourcePtr png_file(const Picture& picture, bool flip) {
  const SourcePtr header = memory_source(header_of(picture.layout));
  const auto rows = std::make_shared<const PngRows>(picture, flip);
  return join({{header, 0, header->size()},
               {rows, 0, rows->size()},
               {std::make_shared<PngEnding>(rows), 0, ending_size}});
}

uint64_t png_size(const TextureInfo& info) { return png_size(rgba_layout(info, 0, sample_for(info))); }

SourcePtr png_file(const Texture& texture, uint32_t picture, bool flip) {
  return png_file(rgba_picture(texture, picture, 0, sample_for(texture.info)), flip);
}

}  // namespace mipfs
