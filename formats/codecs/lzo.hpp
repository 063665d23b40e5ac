#pragma once

#include "formats/core/bytes.hpp"

// The contracts are those of `CodecTraits`.
namespace mipfs {

void decode_lzo1x(Bytes packed, MutableBytes out);
void decode_lzo2a(Bytes packed, MutableBytes out);

}  // namespace mipfs
