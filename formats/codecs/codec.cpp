#include "formats/codecs/codec.hpp"

#include <algorithm>
#include <array>

#include "formats/codecs/deflate.hpp"
#include "formats/codecs/lz4.hpp"
#include "formats/codecs/lzo.hpp"
#include "formats/codecs/lzx.hpp"
#include "formats/codecs/oodle/oodle.hpp"
#include "formats/codecs/zstd.hpp"
#include "formats/core/error.hpp"

namespace mipfs {
namespace {

void copy_whole(Bytes packed, MutableBytes out) {
  require(packed.size() == out.size(), "{} stored bytes cannot give {}", packed.size(), out.size());
  std::ranges::copy(packed, out.begin());
}

bool copy_start(Bytes packed, MutableBytes out) {
  if (packed.size() < out.size()) return false;
  std::ranges::copy(packed.first(out.size()), out.begin());
  return true;
}

struct Row {
  Codec codec;
  CodecTraits traits;
};

constexpr auto codecs = std::to_array<Row>({
    {Codec::stored, {"stored", 1, copy_whole, copy_start}},
    {Codec::deflate, {"deflate", 1032, inflate_raw, inflate_raw_start}},
    {Codec::zlib, {"zlib", 1032, inflate_zlib, inflate_zlib_start}},
    {Codec::lz4, {"LZ4", 255, decode_lz4, decode_lz4_start}},
    {Codec::lzx, {"LZX", 1024, decode_lzx, decode_lzx_start}},
    {Codec::zstd, {"Zstandard", 32768, decode_zstd, decode_zstd_start}},
    {Codec::lzo1x, {"LZO1X", 256, decode_lzo1x, nullptr}},
    {Codec::lzo2a, {"LZO2A", 256, decode_lzo2a, nullptr}},
    {Codec::oodle, {"Oodle", 43691, decode_oodle, nullptr}},  // six bytes can fill 256 KiB
});

}  // namespace

const CodecTraits& traits_of(Codec codec) {
  for (const Row& row : codecs) {
    if (row.codec == codec) return row.traits;
  }
  fail("codec {} is unknown", static_cast<int>(codec));
}

}  // namespace mipfs
