#pragma once

#include "formats/family.hpp"

// Files that modding tools unpack from a forge: entries (`.data`) and single records (`.TextureMap`).
namespace mipfs::anvil {

bool claims_loose_file(std::string_view path, Bytes head);
void scan_loose_file(Scan& scan, Bytes head);

}  // namespace mipfs::anvil
