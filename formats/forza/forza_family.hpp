#pragma once

#include "formats/family.hpp"

namespace mipfs::forza {

/// Forza Horizon and Forza Motorsport: textures in zips, in GeoChunk archives, and loose.
const Family& family();

}  // namespace mipfs::forza
