#pragma once

namespace mipfs {

/// Sets what holds for the whole process. Call it first, before any thread starts.
void prepare_process();

}  // namespace mipfs
