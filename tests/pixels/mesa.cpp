#include "tests/pixels/mesa.hpp"

#include <stdexcept>

#ifdef MIPFS_HAS_MESA

#include <GL/osmesa.h>

#include <array>
#include <cstdlib>

/// Mesa loses a few hundred bytes of its own.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): LeakSanitizer's name for it
extern "C" const char* __lsan_default_suppressions() { return "leak:libOSMesa"; }

namespace mipfs::testing {
namespace {

GLenum gl_format(const PixelFormat& format) {
  const bool is_signed = format.number == Number::snorm || format.number == Number::sfloat;
  switch (format.coding) {
    case Coding::bc1:
      return GL_COMPRESSED_RGBA_S3TC_DXT1_EXT;
    case Coding::bc2:
      return GL_COMPRESSED_RGBA_S3TC_DXT3_EXT;
    case Coding::bc3:
      return GL_COMPRESSED_RGBA_S3TC_DXT5_EXT;
    case Coding::bc4:
      return is_signed ? GL_COMPRESSED_SIGNED_RED_RGTC1 : GL_COMPRESSED_RED_RGTC1;
    case Coding::bc5:
      return is_signed ? GL_COMPRESSED_SIGNED_RG_RGTC2 : GL_COMPRESSED_RG_RGTC2;
    case Coding::bc6h:
      return is_signed ? GL_COMPRESSED_RGB_BPTC_SIGNED_FLOAT : GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT;
    case Coding::bc7:
      return GL_COMPRESSED_RGBA_BPTC_UNORM;
    default:
      throw std::invalid_argument("not a block format");
  }
}

/// The context lasts as long as the process.
bool start_mesa() {
  // Mesa's plain C driver, which starts no threads and leaves no shader cache in the home folder.
  setenv("GALLIUM_DRIVER", "softpipe", 1);  // NOLINT(concurrency-mt-unsafe): these tests have one thread
  static std::array<uint8_t, 4> screen;
  return OSMesaMakeCurrent(OSMesaCreateContext(OSMESA_RGBA, nullptr), screen.data(), GL_UNSIGNED_BYTE, 1, 1);
}

}  // namespace

bool has_mesa() { return true; }

std::vector<float> decode_with_mesa(const PixelFormat& format, Bytes blocks, uint32_t width,
                                    uint32_t height) {
  static const bool started = start_mesa();
  if (!started) throw std::runtime_error("Mesa gave no context");

  std::vector<float> pixels(size_t{4} * width * height);
  glCompressedTexImage2D(GL_TEXTURE_2D, 0, gl_format(format), static_cast<GLsizei>(width),
                         static_cast<GLsizei>(height), 0, static_cast<GLsizei>(blocks.size()), blocks.data());
  glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_FLOAT, pixels.data());
  if (glGetError() != GL_NO_ERROR) throw std::runtime_error("Mesa refused the texture");
  return pixels;
}

}  // namespace mipfs::testing

#else

namespace mipfs::testing {

bool has_mesa() { return false; }

std::vector<float> decode_with_mesa(const PixelFormat& /*format*/, Bytes /*blocks*/, uint32_t /*width*/,
                                    uint32_t /*height*/) {
  throw std::logic_error("built without Mesa");
}

}  // namespace mipfs::testing

#endif
