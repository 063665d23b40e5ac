#pragma once

#include "formats/family.hpp"

namespace mipfs::anvil {

bool starts_forge(Bytes head);

/// Gives a fact for each TextureMap and CompiledMip. The tables are read a stretch at a time and never held.
void scan_forge(Scan& scan);

}  // namespace mipfs::anvil
