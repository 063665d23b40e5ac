#pragma once

#include "formats/core/bytes.hpp"

// The contracts are those of `CodecTraits`.
namespace mipfs {

void decode_zstd(Bytes packed, MutableBytes out);
bool decode_zstd_start(Bytes packed, MutableBytes out);

}  // namespace mipfs
