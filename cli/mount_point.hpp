#pragma once

#include <filesystem>
#include <string>

namespace mipfs {

/// The absolute path of a mount point that is free for `source`, and need not exist yet.
/// What a crashed mipfs left mounted there is cleared. Throws if it is in use, or would hide files.
std::filesystem::path free_mount_point(const std::string& argument, const std::string& source);

/// Throws unless this user can talk to the kernel's FUSE driver.
void require_fuse_device();

/// Works on a crashed mount too. With `lazy`, a busy one is detached now and ends with its last user.
void unmount(const std::string& argument, bool lazy);

}  // namespace mipfs
