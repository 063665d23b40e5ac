#pragma once

#include "formats/core/bytes.hpp"

namespace mipfs {

/// Decodes a Mermaid, Selkie or Kraken stream, under the contract of `CodecTraits::decode`.
/// Touches nothing outside `packed` and `out`, whatever the stream says.
void decode_oodle(Bytes packed, MutableBytes out);

}  // namespace mipfs
