#pragma once

#include "formats/family.hpp"

namespace mipfs::anvil {

/// Ubisoft's Anvil engine: `.forge` archives, and the files that modding tools unpack from them.
const Family& family();

}  // namespace mipfs::anvil
