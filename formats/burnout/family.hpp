#pragma once

#include "formats/family.hpp"

namespace mipfs::burnout {

/// Criterion's bundles: Burnout Paradise, and Need for Speed: Hot Pursuit and Most Wanted.
const Family& family();

}  // namespace mipfs::burnout
