#pragma once

#include "formats/core/bytes.hpp"

// The contracts are those of `CodecTraits`.
namespace mipfs {

void decode_lz4(Bytes packed, MutableBytes out);
bool decode_lz4_start(Bytes packed, MutableBytes out);

}  // namespace mipfs
