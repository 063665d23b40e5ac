#pragma once

#include "formats/family.hpp"

namespace mipfs::forza {

void scan_zip(Scan& scan);
void scan_geochunk(Scan& scan);

}  // namespace mipfs::forza
