#include "cli/options.hpp"

#include <gmock/gmock.h>

namespace mipfs {
namespace {

TEST(Options, ListsAddUpAndLeaveTheRestToFuse) {
  const Options options =
      parse_mount_options({"rw,dev,suid,noauto,x-systemd.automount,user=me,,dx10,allow_other",
                           "flip,threads=3,tiers=best,no_checksums"});
  EXPECT_THAT(options.fuse, ::testing::ElementsAre("allow_other"));
  EXPECT_EQ(options.view.dds_style, DdsStyle::dx10);
  EXPECT_TRUE(options.view.flip && options.install.best_tiers && !options.install.scan.checksums);
  EXPECT_EQ(options.threads, 3U);
  EXPECT_EQ(options.install.cache_bytes, 256U << 20);
}

TEST(Options, SizesTakeBinaryUnits) {
  for (const auto& [text, bytes] : std::map<std::string, size_t>{{"0", 0},
                                                                 {"4096", 4096},
                                                                 {"16k", 16384},
                                                                 {"64M", 64U << 20},
                                                                 {"64MB", 64U << 20},
                                                                 {"8GiB", 8UL << 30}}) {
    EXPECT_EQ(parse_mount_options({"cache_size=" + text}).install.cache_bytes, bytes);
  }
}

TEST(Options, BadValuesAreRefused) {
  for (const char* option :
       {"cache_size", "cache_size=-1", "cache_size=1.5G", "cache_size=99999999999T", "cache_size=1X",
        "threads=0", "threads=65", "threads=2x", "tiers=worst", "index_dir=", "index_dir=~other/x"}) {
    EXPECT_THROW(parse_mount_options({option}), UsageError) << option;
  }
  EXPECT_THROW(parse_command_options({"allow_other"}), UsageError);
}

}  // namespace
}  // namespace mipfs
