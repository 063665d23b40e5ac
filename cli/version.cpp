#include "cli/commands.hpp"

namespace mipfs {

std::string_view version() { return MIPFS_VERSION; }

}  // namespace mipfs
