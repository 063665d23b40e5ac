#pragma once

#include "formats/family.hpp"

namespace mipfs::anvil {

/// Turns the facts of all files into textures and problems, without any I/O.
void link_files(std::span<const LinkedFile> files, const Family& family);

}  // namespace mipfs::anvil
