#pragma once

#include <cstdint>

namespace mipfs {

/// A digest of the source code that decides what an index holds. The build works it out, so no change to a
/// reader can leave an index that an older one wrote in use.
uint64_t index_version();

}  // namespace mipfs
