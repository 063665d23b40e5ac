#include <csignal>
#include <deque>
#include <thread>

#include "tests/fixtures/forza_install.hpp"
#include "tests/promises/checks.hpp"

namespace mipfs::testing {
namespace {

using Clock = std::chrono::steady_clock;

class TheIndex : public MountTest {
 protected:
  void expect_right_mount() {
    box.mount();
    EXPECT_TRUE(shows(box.mount_point(), right_tree(box.source())));
    EXPECT_EQ(box.unmount(), "");
  }

  /// Leaves an index that no longer holds.
  void save_index_and_update() {
    ASSERT_EQ(box.mipfs({"list", "source"}).exit_code, 0);
    write_files(box.source(), mixed_install(2));
  }

  /// Makes scanning and saving take long enough to be interrupted, or to overlap.
  void add_large_archive() {
    Random random(1);
    write_file(box.source() / "large.zip", zip_of_textures(random, {Dxgi::bc1_unorm, 4, 4}, 5000));
  }

  Words indexes() const { return fs::exists(box.index_folder()) ? files_below(box.index_folder()) : Words(); }

  Sandbox box{mixed_install()};
};

TEST_F(TheIndex, SurvivesAKillAtAnyMomentOfAScan) {
  add_large_archive();
  const auto start = Clock::now();
  const std::string catalog = box.mipfs({"list", "source"}).out;
  const auto whole_run = Clock::now() - start;

  constexpr int moments = 16;
  int killed = 0;
  for (int moment = 0; moment < moments; ++moment) {
    if (moment % 2 == 0) fs::remove_all(box.index_folder());
    fs::last_write_time(box.source() / "large.zip", fs::file_time_type::clock::now());
    Process scan(box.command({"list", "source"}), box.process_options());
    std::this_thread::sleep_for(whole_run * moment / moments);
    scan.signal(SIGKILL);
    killed += scan.wait().exit_code == 128 + SIGKILL ? 1 : 0;

    box.mount();
    EXPECT_TRUE(read_text(box / "catalog.tsv") == catalog) << moment;
    box.unmount();
    EXPECT_EQ(indexes().size(), 1U) << moment;
  }
  EXPECT_GT(killed, 0);
}

TEST_F(TheIndex, AFullFolderCostsOnlyTheSaving) {
  save_index_and_update();
  const fs::path saved = box.index_folder() / indexes().at(0);
  const ByteVector before = read_file(saved);
  box.launch_with({"prlimit", fmt::format("--fsize={}", before.size() / 2)});
  expect_right_mount();
  EXPECT_EQ(indexes().size(), 1U);
  EXPECT_TRUE(read_file(saved) == before);
}

TEST_F(TheIndex, AReadOnlyFolderCostsOnlyTheSaving) {
  save_index_and_update();
  const fs::path saved = box.index_folder() / indexes().at(0);
  const ByteVector before = read_file(saved);
  fs::permissions(box.index_folder(), fs::perms::owner_write, fs::perm_options::remove);
  box.launch_with(bound_by_permissions());
  expect_right_mount();
  EXPECT_TRUE(read_file(saved) == before);
  fs::permissions(box.index_folder(), fs::perms::owner_all);
}

TEST_F(TheIndex, MayBeReplacedOrRemovedUnderALiveMount) {
  const Files tree = right_tree(box.source());
  box.mount();
  EXPECT_EQ(box.mipfs({"list", "source", "-o", "tiers=best"}).exit_code, 0);
  fs::remove_all(box.index_folder());
  EXPECT_TRUE(shows(box.mount_point(), tree));
}

TEST_F(TheIndex, MountsThatStartAtOnceAreAllRight) {
  add_large_archive();
  const std::string catalog = box.mipfs({"list", "source"}).out;
  for (int round = 0; round < 3; ++round) {
    fs::remove_all(box.path() / "cache");
    std::deque<Process> daemons;
    for (const char* name : {"0", "1", "2"})
      daemons.emplace_back(box.command({"-f", "source", name}), box.process_options());
    for (size_t at = 0; at < daemons.size(); ++at) {
      Process& daemon = daemons[at];
      ASSERT_TRUE(eventually([&] { return daemon.has_ended() || !daemon.out().empty(); }));
      EXPECT_TRUE(read_text(box.path() / std::to_string(at) / "catalog.tsv") == catalog);
      daemon.signal(SIGTERM);
      EXPECT_EQ(daemon.wait().exit_code, 0) << daemon.err();
    }
    EXPECT_EQ(indexes().size(), 1U);
    EXPECT_TRUE(box.mipfs({"list", "source"}).out == catalog);
  }
}

TEST_F(TheIndex, AnUpdateOfAnyOneFileEndsInTheRightTree) {
  for (const auto& [path, bytes] : mixed_install(2)) {
    write_file(box.source() / path, bytes);
    ASSERT_EQ(box.mipfs({"list", "source"}).exit_code, 0) << path;
  }
  expect_right_mount();
}

}  // namespace
}  // namespace mipfs::testing
