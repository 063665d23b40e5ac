#include "formats/codecs/lzo.hpp"

#include <lzo/lzo1x.h>
#include <lzo/lzo2a.h>

#include "formats/core/error.hpp"

namespace mipfs {
namespace {

void decode_with(lzo_decompress_t decompress, std::string_view name, Bytes packed, MutableBytes out) {
  require(!packed.empty(), "the {} stream is empty", name);
  lzo_uint size = out.size();
  const int status = decompress(packed.data(), packed.size(), out.data(), &size, nullptr);
  require(status == LZO_E_OK, "the {} stream is damaged: liblzo2 reports error {}", name, status);
  require(size == out.size(), "the {} stream holds {} bytes, not the {} declared", name, size, out.size());
}

}  // namespace

void decode_lzo1x(Bytes packed, MutableBytes out) {
  decode_with(lzo1x_decompress_safe, "LZO1X", packed, out);
}
void decode_lzo2a(Bytes packed, MutableBytes out) {
  decode_with(lzo2a_decompress_safe, "LZO2A", packed, out);
}

}  // namespace mipfs
