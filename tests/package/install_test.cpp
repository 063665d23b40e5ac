#include <gmock/gmock.h>

#include "tests/package/project.hpp"

namespace mipfs::testing {
namespace {

using ::testing::HasSubstr;

TEST(Install, DeliversAProgramThatReadsTheSampleInstall) {
  const Sandbox box;
  const Outcome installed = run({MIPFS_CMAKE, "--install", MIPFS_BUILD, "--prefix", "/usr/local"},
                                {{"DESTDIR=" + (box.path() / "root").native()}});
  ASSERT_EQ(installed.exit_code, 0) << installed.err;
  const std::filesystem::path prefix = box.path() / "root/usr/local";
  EXPECT_THAT(files_below(prefix),
              ::testing::IsSupersetOf({"share/man/man1/mipfs.1", "share/bash-completion/completions/mipfs",
                                       "share/zsh/site-functions/_mipfs", "lib/systemd/user/mipfs@.service",
                                       "share/doc/mipfs/examples/fstab", "share/doc/mipfs/LICENSE"}));

  ASSERT_EQ(run({MIPFS_WRITE_SAMPLE, box.source()}).exit_code, 0);
  const Outcome checked = run({prefix / "bin/mipfs", "check", "source"}, box.process_options());
  EXPECT_EQ(checked.exit_code, 0);
  EXPECT_THAT(checked.out,
              ::testing::AllOf(HasSubstr("27 textures"), HasSubstr("BC5_SNORM"), HasSubstr("BC6H_UF16")));
}

}  // namespace
}  // namespace mipfs::testing
