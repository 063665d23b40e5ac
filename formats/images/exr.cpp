// A scan-line file: attributes, the offset of every row, then each row with its channels one after another.
#include "formats/images/exr.hpp"

#include "formats/core/error.hpp"
#include "formats/images/banded_rows.hpp"

namespace mipfs {
namespace {

constexpr size_t record_head = 8;  // the row's number and size
/// Padding is attributes of a type that readers do not know, and so skip. ffmpeg 5 cannot skip longer ones.
constexpr size_t padding_bytes = 256;

/// Programs take alpha as premultiplied, and some divide by it, so it is left out wherever it says nothing.
PictureLayout layout_of(const TextureInfo& info) {
  const PixelFormat& format = info.format();
  require(format.is_float(), "{} is not a floating-point format", format.name);
  PictureLayout layout = rgba_layout(info, 0, natural_sample(format));
  layout.channels = is_stored(info.swizzle[3], format) ? 4 : 3;
  return layout;
}

size_t record_bytes(const PictureLayout& layout) { return record_head + layout.row_bytes(); }

void append_attribute(ByteWriter& out, std::string_view name, std::string_view type,
                      const ByteWriter& value) {
  out.text(name).u8(0).text(type).u8(0).u32(value.size()).bytes(value.written());
}

/// All the attributes but the padding.
ByteWriter attributes_of(const PictureLayout& layout) {
  ByteWriter channels;
  for (const char name : std::string_view("ABGR").substr(4 - layout.channels)) {
    channels.text({&name, 1}).u8(0).u32(layout.sample == Sample::f16 ? 1 : 2).zeros(4).u32(1).u32(1);
  }
  const ByteWriter window = ByteWriter().zeros(8).u32(layout.width - 1).u32(layout.height - 1);
  const ByteWriter one = ByteWriter().u32(std::bit_cast<uint32_t>(1.0F));

  ByteWriter out;
  out.u32(20000630).u32(2);
  append_attribute(out, "channels", "chlist", channels.u8(0));
  append_attribute(out, "compression", "compression", ByteWriter().u8(0));
  append_attribute(out, "dataWindow", "box2i", window);
  append_attribute(out, "displayWindow", "box2i", window);
  append_attribute(out, "lineOrder", "lineOrder", ByteWriter().u8(0));
  append_attribute(out, "pixelAspectRatio", "float", one);
  append_attribute(out, "screenWindowCenter", "v2f", ByteWriter().zeros(8));
  append_attribute(out, "screenWindowWidth", "float", one);
  return out;
}

/// Without the padding. Listings ask for every file's size, so this is plain arithmetic.
size_t bare_header_size(const PictureLayout& layout) {
  return 259 + 18 * layout.channels + 8 * size_t{layout.height};
}

ByteVector header_of(const PictureLayout& layout) {
  ByteWriter out = attributes_of(layout);
  for (size_t index = 0; index < layout.padding_units(bare_header_size(layout), padding_bytes); ++index) {
    const std::string name = fmt::format("padding{:02}", index);
    constexpr std::string_view type = "padding";
    append_attribute(out, name, type, ByteWriter().zeros(padding_bytes - name.size() - type.size() - 6));
  }
  ByteVector header = out.u8(0).take();
  const size_t table = header.size();
  header.resize(table + 8 * size_t{layout.height});
  for (size_t y = 0; y < layout.height; ++y) {
    store<uint64_t>(&header[table + 8 * y], header.size() + y * record_bytes(layout));
  }
  return header;
}

/// Copies `Count` RGBA pixels into planes. Those lie in the order of their names, which is RGBA backwards.
template <typename T, size_t Count>
void split_run(const uint8_t* rgba, const PictureLayout& layout, uint8_t* out) {
  std::array<std::array<T, Count>, 4> planes;
  for (size_t x = 0; x < Count; ++x) {
    const auto sample = [&](size_t channel) { return load<T>(rgba + (4 * x + channel) * sizeof(T)); };
    planes[0][x] = sample(0);
    planes[1][x] = sample(1);
    planes[2][x] = sample(2);
    planes[3][x] = sample(3);
  }
  for (size_t channel = layout.channels; channel-- > 0; out += layout.width * sizeof(T))
    store(out, planes[channel]);
}

template <typename T>
void split_row(const uint8_t* rgba, const PictureLayout& layout, uint8_t* out) {
  // A fixed length lets the compiler use vectors.
  constexpr size_t run = 32;
  size_t x = 0;
  for (; x + run <= layout.width; x += run)
    split_run<T, run>(rgba + 4 * x * sizeof(T), layout, out + x * sizeof(T));
  for (; x < layout.width; ++x) split_run<T, 1>(rgba + 4 * x * sizeof(T), layout, out + x * sizeof(T));
}

class ExrRows final : public BandedRows {
 public:
  ExrRows(const Picture& rgba, const PictureLayout& layout, bool flip)
      : BandedRows(rgba, record_bytes(layout), flip), layout_(layout) {}

 private:
  void encode(uint32_t first, uint32_t count, PixelRows records) const override {
    const size_t pitch = picture().layout.row_bytes();
    Buffer rgba(pitch * count);
    picture().decode(first, count, {rgba.data(), static_cast<ptrdiff_t>(pitch)});

    const auto split = layout_.sample == Sample::f16 ? split_row<uint16_t> : split_row<uint32_t>;
    for (uint32_t y = 0; y < count; ++y) {
      uint8_t* out = row_at(records, y);
      store(out, flipped(first + y));
      store(out + 4, static_cast<uint32_t>(layout_.row_bytes()));
      split(rgba.data() + y * pitch, layout_, out + record_head);
    }
  }

  PictureLayout layout_;
};

}  // namespace

uint64_t exr_size(const TextureInfo& info) {
  const PictureLayout layout = layout_of(info);
  const size_t bare = bare_header_size(layout);
  return bare + layout.padding_units(bare, padding_bytes) * padding_bytes +
         uint64_t{layout.height} * record_bytes(layout);
}

SourcePtr exr_file(const Texture& texture, uint32_t picture, bool flip) {
  const PictureLayout layout = layout_of(texture.info);
  const SourcePtr header = memory_source(header_of(layout));
  const auto rows =
      std::make_shared<const ExrRows>(rgba_picture(texture, picture, 0, layout.sample), layout, flip);
  return join({{header, 0, header->size()}, {rows, 0, rows->size()}});
}

}  // namespace mipfs
