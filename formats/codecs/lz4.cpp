#include "formats/codecs/lz4.hpp"

#include <lz4.h>

#include "formats/core/error.hpp"

namespace mipfs {
namespace {

int lz4_size(Bytes bytes) {
  require(bytes.size() <= LZ4_MAX_INPUT_SIZE, "{} bytes are more than an LZ4 block holds", bytes.size());
  return static_cast<int>(bytes.size());
}

}  // namespace

void decode_lz4(Bytes packed, MutableBytes out) {
  const int size = LZ4_decompress_safe(as_chars(packed), reinterpret_cast<char*>(out.data()),
                                       lz4_size(packed), lz4_size(out));
  require(size >= 0, "the LZ4 block is damaged");
  require(size == lz4_size(out), "the LZ4 block holds {} bytes, not the {} declared", size, out.size());
}

bool decode_lz4_start(Bytes packed, MutableBytes out) {
  const int wanted = lz4_size(out);
  return LZ4_decompress_safe_partial(as_chars(packed), reinterpret_cast<char*>(out.data()), lz4_size(packed),
                                     wanted, wanted) == wanted;
}

}  // namespace mipfs
