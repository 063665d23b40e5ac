#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "formats/core/bytes.hpp"

namespace mipfs {

/// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int fd) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor() {
    if (fd_ >= 0) close(fd_);
  }

  int get() const { return fd_; }
  int release() { return std::exchange(fd_, -1); }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_ = -1;
};

/// Throws "`what`: <the system's text for errno>".
[[noreturn]] void throw_errno(std::string_view what);

/// Writes all of it, or throws with `what`.
void write_all(int fd, Bytes bytes, std::string_view what);

/// Whether `path` is `folder` or lies below it. Both are absolute and free of links.
bool lies_within(std::string_view path, std::string_view folder);

/// The cores that this process may use.
unsigned core_count();

struct MountEntry {
  std::string path;
  std::string type;
};
inline constexpr std::string_view mipfs_mount_type = "fuse.mipfs";

/// In the order in which they were mounted.
std::vector<MountEntry> mount_table();

}  // namespace mipfs
