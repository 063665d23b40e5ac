#include <fcntl.h>
#include <gmock/gmock.h>

#include <csignal>

#include "cache/posix.hpp"
#include "tests/fixtures/forza_install.hpp"
#include "tests/support/mount.hpp"
#include "tests/support/program.hpp"

namespace mipfs::testing {
namespace {

namespace fs = std::filesystem;

class Lifecycle : public ::testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_FUSE(); }

  static void expect_readable(const fs::path& mount) {
    EXPECT_EQ(read_file(mount / "dds/media/loose.dds").size(), 452U);
  }

  Sandbox box{ForzaInstall().files};
};

TEST_F(Lifecycle, ABackgroundMountAnswersAtOnceAndUnmounts) {
  const Outcome mounted = box.mipfs({"source", "mount"});
  EXPECT_EQ(mounted.exit_code, 0);
  EXPECT_EQ(mounted.out, "Mounted 8 textures at " + box.mount_point().native() + ", with 0 problems\n");
  EXPECT_EQ(mounted.err, "");
  expect_readable(box.mount_point());
  EXPECT_EQ(box.mipfs({"unmount", "mount/"}).exit_code, 0);
  EXPECT_FALSE(is_mounted(box.mount_point()));
  expect_refusal(box.mipfs({"unmount", "mount"}), 1, "is not a mipfs mount");
}

TEST_F(Lifecycle, OddAndLinkedPathsWorkInTheBackground) {
  fs::rename(box.source(), box.path() / "jeu, \\été 1");
  fs::create_symlink("jeu, \\été 1", box.path() / "link");
  ASSERT_EQ(box.mipfs({"mount", "link", "new/東京, 2", "-o", "index_dir=a\\,b,threads=1"}).exit_code, 0);
  expect_readable(box.path() / "new/東京, 2");
  EXPECT_EQ(files_below(box.path() / "a,b").size(), 1U);
  EXPECT_EQ(box.mipfs({"unmount", "new/東京, 2"}).exit_code, 0);
}

TEST_F(Lifecycle, SignalsUnmountEvenWithAFileOpen) {
  for (const int signal : {SIGINT, SIGTERM}) {
    Process& daemon = box.mount();
    const Descriptor held(open((box / "catalog.tsv").c_str(), O_RDONLY | O_CLOEXEC));
    daemon.signal(signal);
    EXPECT_EQ(daemon.wait().exit_code, 0);
    EXPECT_FALSE(is_mounted(box.mount_point()));
  }
}

TEST_F(Lifecycle, TheDaemonEndsWithItsMount) {
  Process& daemon = box.mount();
  EXPECT_EQ(run({"fusermount3", "-u", box.mount_point()}).exit_code, 0);
  EXPECT_EQ(daemon.wait().exit_code, 0);
}

TEST_F(Lifecycle, ABusyMountIsKeptUnlessLazy) {
  box.mount();
  const Descriptor held(open((box / "catalog.tsv").c_str(), O_RDONLY | O_CLOEXEC));
  expect_refusal(box.mipfs({"unmount", "mount"}), 1, "is busy");
  EXPECT_EQ(box.mipfs({"unmount", "--lazy", "mount"}).exit_code, 0);
  EXPECT_FALSE(is_mounted(box.mount_point()));
}

TEST_F(Lifecycle, ADetachedDaemonLeavesItsSuccessorMounted) {
  Process& detached = box.mount();
  const Descriptor held(open((box / "catalog.tsv").c_str(), O_RDONLY | O_CLOEXEC));
  ASSERT_EQ(box.mipfs({"unmount", "--lazy", "mount"}).exit_code, 0);
  ASSERT_EQ(box.mipfs({"source", "mount"}).exit_code, 0);
  detached.signal(SIGTERM);
  EXPECT_EQ(detached.wait().exit_code, 0);
  expect_readable(box.mount_point());
}

TEST_F(Lifecycle, ACrashedMountCanBeUnmountedOrMountedOver) {
  const auto crash = [&] {
    Process& daemon = box.mount();
    expect_readable(box.mount_point());
    daemon.signal(SIGKILL);
    daemon.wait();
    EXPECT_TRUE(is_mounted(box.mount_point()));
  };
  crash();
  crash();
  EXPECT_EQ(box.mipfs({"unmount", "mount/"}).exit_code, 0);
  EXPECT_FALSE(is_mounted(box.mount_point()));
}

TEST_F(Lifecycle, BadInputGetsOneLine) {
  write_files(box.path(), {{"plain/readme.txt", ByteVector(99)}});
  fs::create_directory(box.path() / "empty");
  expect_refusal(box.mipfs({"missing", "mount"}), 1, "missing: No such file");
  expect_refusal(box.mipfs({"", "mount"}), 1, "cannot open the source");
  expect_refusal(box.mipfs({"empty", "mount"}), 1, "it holds no files");
  expect_refusal(box.mipfs({"plain", "mount"}), 1, "there are no textures");
  expect_refusal(box.mipfs({"source", "plain"}), 1, "not empty");
  expect_refusal(box.mipfs({"source", "plain/readme.txt"}), 1, "not a folder");
  expect_refusal(box.mipfs({"source", "source"}), 1, "would hide the source");
  expect_refusal(box.mipfs({"source", "mount", "-o", "colour"}), 2, "unknown option(s): `-o colour'");
  expect_refusal(box.mipfs({"source", "mount", "-o", "max_read=4096"}), 2, "max_read=4096");
  expect_refusal(box.mipfs({"source", "mount", "-o", "cache_size=lots"}), 2, "cache_size=lots");
  expect_refusal(box.mipfs({"source", "mount", "--colour"}), 2, "--colour");
  expect_refusal(box.mipfs({"source"}), 2, "MOUNTPOINT");
  expect_refusal(box.mipfs({}), 2, "--help");
  EXPECT_FALSE(fs::exists(box.mount_point()));
  box.mount();
  expect_refusal(box.mipfs({"source", "mount"}), 1, "busy");
}

TEST_F(Lifecycle, AMissingFuseDeviceIsNamed) {
  // A private mount namespace with an empty /dev.
  const std::string hide = "mount -t tmpfs none /dev";
  if (run({"unshare", "-rm", "sh", "-c", hide}).exit_code != 0)
    GTEST_SKIP() << "mount namespaces are not allowed";
  expect_refusal(run({"unshare", "-rm", "sh", "-c", hide + R"( && exec "$0" source mount)", mipfs_program()},
                     box.process_options()),
                 1, "/dev/fuse");
}

}  // namespace
}  // namespace mipfs::testing
