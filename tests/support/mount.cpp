#include "tests/support/mount.hpp"

#include <fcntl.h>

#include <csignal>
#include <thread>

#include "cache/posix.hpp"

namespace mipfs::testing {

namespace fs = std::filesystem;

std::string mipfs_program() { return MIPFS_PROGRAM; }

bool can_mount() { return Descriptor(open("/dev/fuse", O_RDWR | O_CLOEXEC)) && is_on_path("fusermount3"); }

bool is_mounted(const fs::path& path) {
  return std::ranges::count(mount_table(), path.native(), &MountEntry::path) > 0;
}

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

Words files_below(const fs::path& folder) {
  Words paths;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) paths.push_back(entry.path().lexically_relative(folder));
  }
  std::ranges::sort(paths);
  return paths;
}

Sandbox::Sandbox(const Files& files) {
  fs::create_directory(source());
  write_files(source(), files);
}

Sandbox::~Sandbox() {
  try {
    if (daemon_ && daemon_->id() != 0) unmount();
    for (const MountEntry& mount : mount_table()) {
      if (lies_within(mount.path, path().native())) run({"fusermount3", "-uz", mount.path});
    }
  } catch (const std::exception& error) {
    ADD_FAILURE() << "cannot unmount: " << error.what();
  }
}

ProcessOptions Sandbox::process_options() const {
  return {{"HOME=" + (path() / "home").native(), "XDG_CACHE_HOME=" + (path() / "cache").native(),
           "XDG_DATA_HOME=" + (path() / "home/.local/share").native()},
          path()};
}

Words Sandbox::command(const Words& arguments) const {
  Words words = launcher_;
  words.push_back(mipfs_program());
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

Process& Sandbox::mount_from(const fs::path& from, const Words& arguments) {
  Words words = command({"-f", from, mount_point()});
  words.insert(words.end(), arguments.begin(), arguments.end());
  Process& daemon = daemon_.emplace(words, process_options());
  eventually([&] { return daemon.has_ended() || daemon.out().ends_with('\n'); });
  if (!daemon.out().ends_with('\n')) throw std::runtime_error("the mount failed: " + daemon.err());
  return daemon;
}

std::string Sandbox::unmount() {
  if (!daemon_) throw std::logic_error("nothing is mounted");
  daemon_->signal(SIGTERM);
  const Outcome outcome = daemon_->wait();
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  return outcome.err;
}

}  // namespace mipfs::testing
