#include "cli/mount_point.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <array>

#include "cache/posix.hpp"

namespace mipfs {
namespace {

namespace fs = std::filesystem;

/// It does not look at the last component, which may be a dead mount.
fs::path real_path(const std::string& argument) {
  if (argument.empty()) throw std::runtime_error("the mount point is an empty string");
  fs::path path = fs::absolute(argument);
  if (!path.has_filename()) path = path.parent_path();
  const std::unique_ptr<char, decltype(&std::free)> real(realpath(path.c_str(), nullptr), std::free);
  return real ? fs::path(real.get()) : fs::weakly_canonical(path);
}

/// Of the uppermost mount there, or empty.
std::string mount_type_at(const fs::path& path) {
  std::string type;
  for (const MountEntry& mount : mount_table()) {
    if (mount.path == path) type = mount.type;
  }
  return type;
}

bool daemon_is_gone(const fs::path& path) {
  struct statx status{};
  // A plain stat would be answered from the kernel's cache.
  return statx(AT_FDCWD, path.c_str(), AT_STATX_FORCE_SYNC, STATX_MODE, &status) != 0 &&
         (errno == ENOTCONN || errno == ECONNABORTED);
}

/// Only this setuid program lets a user unmount.
void run_fusermount(const fs::path& path, bool lazy) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("cannot run fusermount3");
  const Descriptor errors(ends[0]);
  Descriptor errors_in(ends[1]);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, errors_in.get(), STDERR_FILENO);
  std::array<std::string, 3> words{"fusermount3", lazy ? "-uz" : "-u", path};
  const std::array<char*, 4> argv{words[0].data(), words[1].data(), words[2].data(), nullptr};
  pid_t child = 0;
  errno = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  if (errno != 0) throw_errno("cannot run fusermount3, from the package fuse3");
  posix_spawn_file_actions_destroy(&actions);
  errors_in = {};

  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  if (status == 0) return;
  std::array<char, 8192> text{};
  const std::string_view said(
      text.data(), static_cast<size_t>(std::max(0L, read(errors.get(), text.data(), text.size()))));
  if (said.find("busy") != std::string_view::npos) {
    throw std::runtime_error(fmt::format("{} is busy: close what uses it, or pass --lazy", path.native()));
  }
  throw std::runtime_error(std::string(said.substr(0, said.find('\n'))));
}

}  // namespace

fs::path free_mount_point(const std::string& argument, const std::string& source) {
  fs::path path = real_path(argument);
  if (mount_type_at(path) == mipfs_mount_type && daemon_is_gone(path)) run_fusermount(path, true);

  const auto refuse = [&](std::string_view reason) {
    throw std::runtime_error(fmt::format("cannot mount at {}: {}", path.native(), reason));
  };
  if (const std::string type = mount_type_at(path); type == "fuse" || type.starts_with("fuse.")) {
    refuse("it is busy, as something is already mounted there");
  }
  if (lies_within(source, path.native())) refuse("the mount would hide the source");
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (status.type() == fs::file_type::not_found) return path;
  if (!error && !fs::is_directory(status)) refuse("it is not a folder");
  if (!error && !fs::is_empty(path, error) && !error) refuse("the folder is not empty");
  if (error) refuse(error.message());
  return path;
}

void require_fuse_device() {
  if (Descriptor(open("/dev/fuse", O_RDWR | O_CLOEXEC))) return;
  throw_errno("FUSE is not available ('mipfs extract' works without it): /dev/fuse");
}

void unmount(const std::string& argument, bool lazy) {
  const fs::path path = real_path(argument);
  if (mount_type_at(path) != mipfs_mount_type)
    throw std::runtime_error(path.native() + " is not a mipfs mount");
  run_fusermount(path, lazy || daemon_is_gone(path));
}

}  // namespace mipfs
