#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <optional>

#include "tests/fixtures/process.hpp"

namespace mipfs::testing {

/// The program that this build made.
std::string mipfs_program();

bool can_mount();
bool is_mounted(const std::filesystem::path& path);

/// Polls for up to a minute. False if the condition never held.
bool eventually(const std::function<bool()>& condition);

/// The regular files below a folder, as sorted relative paths.
Words files_below(const std::filesystem::path& folder);

/// A scratch folder with places for a source, a mount point and the index, and a way to run mipfs on them.
/// Whatever is mounted there is unmounted at the end.
class Sandbox {
 public:
  explicit Sandbox(const Files& files = {});
  ~Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

  const std::filesystem::path& path() const { return folder_.path(); }
  std::filesystem::path source() const { return folder_ / "source"; }
  std::filesystem::path mount_point() const { return folder_ / "mount"; }
  std::filesystem::path index_folder() const { return folder_ / "cache/mipfs"; }
  /// A path in the mount.
  std::filesystem::path operator/(const std::filesystem::path& below) const { return mount_point() / below; }

  /// Later runs of mipfs go through these words, such as `prlimit --nofile=9`. They must end in an exec.
  void launch_with(Words launcher) { launcher_ = std::move(launcher); }
  Words command(const Words& arguments) const;

  /// Runs in this folder, with a home and a cache of its own.
  ProcessOptions process_options() const;
  Outcome mipfs(const Words& arguments) const { return run(command(arguments), process_options()); }

  /// Mounts with `-f` and these further arguments, and waits until it answers. Throws if it fails.
  Process& mount(const Words& arguments = {}) { return mount_from(source(), arguments); }
  Process& mount_from(const std::filesystem::path& from, const Words& arguments = {});

  /// Ends what `mount` started, and fails the test unless it exits with 0, which a sanitizer's finding
  /// prevents. Gives its log.
  std::string unmount();

 private:
  TempFolder folder_;
  Words launcher_;
  std::optional<Process> daemon_;
};

}  // namespace mipfs::testing

#define SKIP_WITHOUT_FUSE()         \
  if (!mipfs::testing::can_mount()) \
  GTEST_SKIP() << "this user cannot open /dev/fuse, or fusermount3 is missing"
