#pragma once

#include <string_view>

#include "formats/core/bytes.hpp"

namespace mipfs {

enum class Codec : uint8_t {
  stored,
  deflate,  ///< raw, RFC 1951
  zlib,     ///< RFC 1950, which ends in an Adler-32
  lz4,      ///< one raw block
  lzx,      ///< XMemCompress frames
  zstd,
  lzo1x,
  lzo2a,
  oodle,
};

struct CodecTraits {
  std::string_view name;
  /// No stream decodes to more than this many times its size.
  uint32_t max_expansion;
  /// Fills `out` from a whole stream. Any other decoded size is a `FormatError`.
  void (*decode)(Bytes packed, MutableBytes out);
  /// Fills `out` with the start of a stream, given the start of its packed bytes. False if those were
  /// too few, or damaged. Null for a codec that cannot stop early.
  bool (*decode_start)(Bytes packed, MutableBytes out);
};

/// Throws a `FormatError` for a value that is not a `Codec`.
const CodecTraits& traits_of(Codec codec);

}  // namespace mipfs
