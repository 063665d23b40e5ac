#pragma once

#include "formats/core/bytes.hpp"

// The contracts are those of `CodecTraits`.
namespace mipfs {

void inflate_raw(Bytes packed, MutableBytes out);
void inflate_zlib(Bytes packed, MutableBytes out);
bool inflate_raw_start(Bytes packed, MutableBytes out);
bool inflate_zlib_start(Bytes packed, MutableBytes out);

}  // namespace mipfs
