#pragma once

#include <vector>

#include "formats/core/byte_source.hpp"

namespace mipfs::fuzz {

using Inputs = std::vector<ByteVector>;

struct Target {
  std::string_view name;
  /// Takes any bytes, and throws only if it finds a fault. True if the reader accepted the input.
  bool (*run)(Bytes input);
  /// Inputs that the reader accepts, for mutations to start from.
  Inputs (*seeds)();
};

std::vector<Target> family_targets();
std::vector<Target> decoder_targets();
Target index_target();
Target vdf_target();

std::vector<Target> all_targets();

/// Throws a `std::logic_error`, which no reader catches.
void insist(bool holds, std::string_view promise);

/// Reads a small source whole and again in pieces from its end, which must agree. Of a large one, it reads
/// only the two ends.
void read_twice(const ByteSource& source);

}  // namespace mipfs::fuzz
