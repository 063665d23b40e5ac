#pragma once

#include "formats/core/bytes.hpp"

// The framed LZX of Microsoft's XMemCompress, with a 128 KiB window. The contracts are those of
// `CodecTraits`.
namespace mipfs {

void decode_lzx(Bytes packed, MutableBytes out);
bool decode_lzx_start(Bytes packed, MutableBytes out);

}  // namespace mipfs
