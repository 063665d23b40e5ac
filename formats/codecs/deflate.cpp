// libdeflate is the faster on whole streams, but only zlib can stop early.
#include "formats/codecs/deflate.hpp"

#define ZLIB_CONST
#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>
#include <limits>
#include <new>

#include "formats/core/error.hpp"

namespace mipfs {
namespace {

void inflate_whole(decltype(libdeflate_deflate_decompress) decompress, Bytes packed, MutableBytes out) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> state(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!state) throw std::bad_alloc();
  const auto result = decompress(state.get(), packed.data(), packed.size(), out.data(), out.size(), nullptr);
  require(result != LIBDEFLATE_BAD_DATA, "the deflate stream is damaged, or fails its checksum");
  require(result == LIBDEFLATE_SUCCESS, "the deflate stream holds {} than the {} bytes declared",
          result == LIBDEFLATE_SHORT_OUTPUT ? "fewer" : "more", out.size());
}

bool inflate_start(int window_bits, Bytes packed, MutableBytes out) {
  z_stream stream{};
  if (inflateInit2(&stream, window_bits) != Z_OK) throw std::bad_alloc();
  stream.next_in = packed.data();
  stream.avail_in = static_cast<uInt>(std::min<size_t>(packed.size(), std::numeric_limits<uInt>::max()));
  stream.next_out = out.data();
  stream.avail_out = static_cast<uInt>(out.size());
  inflate(&stream, Z_SYNC_FLUSH);
  inflateEnd(&stream);
  return stream.total_out == out.size();
}

}  // namespace

void inflate_raw(Bytes packed, MutableBytes out) {
  inflate_whole(libdeflate_deflate_decompress, packed, out);
}
void inflate_zlib(Bytes packed, MutableBytes out) { inflate_whole(libdeflate_zlib_decompress, packed, out); }
bool inflate_raw_start(Bytes packed, MutableBytes out) { return inflate_start(-MAX_WBITS, packed, out); }
bool inflate_zlib_start(Bytes packed, MutableBytes out) { return inflate_start(MAX_WBITS, packed, out); }

}  // namespace mipfs
