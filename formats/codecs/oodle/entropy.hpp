#pragma once

#include "formats/core/bytes.hpp"

// Each fills `out` from the body of a byte array, which it must use to the last byte.
namespace mipfs::oodle {

void decode_huffman(Bytes body, MutableBytes out, bool two_parts);
void decode_tans(Bytes body, MutableBytes out);
/// `work` holds data at its front and commands at its back.
void decode_runs(Bytes work, MutableBytes out);

}  // namespace mipfs::oodle
