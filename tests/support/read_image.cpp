#include "tests/support/read_image.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfStdIO.h>
#include <png.h>

#include <algorithm>
#include <stdexcept>

#include "formats/core/cursor.hpp"

namespace mipfs::testing {
namespace {

[[noreturn]] void throw_png_error(png_structp /*png*/, png_const_charp message) {
  throw std::runtime_error(message);
}

struct PngReader {
  PngReader() = default;
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }

  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, throw_png_error, throw_png_error);
  png_infop info = png_create_info_struct(png);
};

size_t pitch_of(const Image& image) { return size_t{image.width} * image.bits / 2; }

}  // namespace

Image read_png(Bytes file) {
  Cursor in(file, "the PNG");
  const PngReader reader;
  png_structp png = reader.png;
  png_set_read_fn(png, &in, [](png_structp from, png_bytep out, size_t size) {
    std::ranges::copy(static_cast<Cursor*>(png_get_io_ptr(from))->bytes(size), out);
  });
  // Some reference pictures carry a colour profile that libpng warns of.
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, bytes_of("iCCP").data(), 1);
  png_read_info(png, reader.info);
  Image image{.width = png_get_image_width(png, reader.info),
              .height = png_get_image_height(png, reader.info),
              .bits = std::max<uint32_t>(8, png_get_bit_depth(png, reader.info)),
              .has_alpha = (png_get_color_type(png, reader.info) & PNG_COLOR_MASK_ALPHA) != 0,
              .srgb = png_get_valid(png, reader.info, PNG_INFO_sRGB) != 0};
  png_set_expand(png);
  png_set_gray_to_rgb(png);
  png_set_add_alpha(png, 0xFFFF, PNG_FILLER_AFTER);
  png_set_swap(png);
  image.rgba.resize(pitch_of(image) * image.height);
  for (size_t y = 0; y < image.height; ++y) png_read_row(png, &image.rgba[y * pitch_of(image)], nullptr);
  png_read_end(png, nullptr);
  require(in.remaining() == 0, "{} bytes follow the PNG", in.remaining());
  return image;
}

Image read_exr(Bytes file) {
  Imf::StdISStream stream;
  stream.str(std::string(as_text(file)));
  Imf::InputFile in(stream);
  const Imath::V2i last = in.header().dataWindow().max;
  const Imf::PixelType type = in.header().channels()["R"].type;
  Image image{.width = static_cast<uint32_t>(last.x + 1),
              .height = static_cast<uint32_t>(last.y + 1),
              .bits = type == Imf::HALF ? 16U : 32U,
              .has_alpha = in.header().channels().findChannel("A") != nullptr};
  image.rgba.resize(pitch_of(image) * image.height);

  Imf::FrameBuffer frame;
  char* channel = reinterpret_cast<char*>(image.rgba.data());
  for (const char* name : {"R", "G", "B", "A"}) {
    frame.insert(name, Imf::Slice(type, channel, image.bits / 2, pitch_of(image), 1, 1, 1.0));
    channel += image.bits / 8;
  }
  in.setFrameBuffer(frame);
  in.readPixels(0, last.y);
  return image;
}

ByteVector upside_down(const Image& image) {
  ByteWriter out;
  for (size_t y = image.height; y-- > 0;)
    out.bytes(Bytes(image.rgba).subspan(y * pitch_of(image), pitch_of(image)));
  return out.take();
}

}  // namespace mipfs::testing
