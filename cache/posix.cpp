#include "cache/posix.hpp"

#include <mntent.h>
#include <sched.h>

#include <array>

namespace mipfs {

void throw_errno(std::string_view what) {
  const int code = errno;
  throw std::system_error(code, std::generic_category(), std::string(what));
}

void write_all(int fd, Bytes bytes, std::string_view what) {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(fd, bytes.data(), bytes.size()));
    if (written < 0) throw_errno(what);
    bytes = bytes.subspan(static_cast<size_t>(written));
  }
}

bool lies_within(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) &&
         (path.size() == folder.size() || path[folder.size()] == '/' || folder == "/");
}

unsigned core_count() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<unsigned>(CPU_COUNT(&cores)) : 1;
}

std::vector<MountEntry> mount_table() {
  std::vector<MountEntry> mounts;
  FILE* table = setmntent("/proc/self/mounts", "re");
  if (table == nullptr) return mounts;
  mntent entry{};
  std::array<char, 16384> text{};
  while (getmntent_r(table, &entry, text.data(), text.size()) != nullptr) {
    mounts.push_back({entry.mnt_dir, entry.mnt_type});
  }
  endmntent(table);
  return mounts;
}

}  // namespace mipfs
