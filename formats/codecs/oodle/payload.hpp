#pragma once

#include "formats/core/bytes.hpp"

namespace mipfs::oodle {

/// Where an LZ payload goes.
struct SubChunk {
  MutableBytes out;
  size_t position;  ///< how much earlier output lies right in front of `out`
  bool delta_literals;
};

/// A payload is smaller than its output. Selkie is Mermaid with other choices by the encoder.
void decode_mermaid(Bytes payload, const SubChunk& chunk);
void decode_kraken(Bytes payload, const SubChunk& chunk);

}  // namespace mipfs::oodle
