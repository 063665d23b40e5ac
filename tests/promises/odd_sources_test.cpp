#include <sys/stat.h>

#include <csignal>

#include "tests/promises/checks.hpp"

namespace mipfs::testing {
namespace {

class OddSources : public MountTest {
 protected:
  Sandbox box{mixed_install()};
  Files tree = right_tree(box.source());
};

TEST_F(OddSources, AMountInsideTheSourceIsNeverEntered) {
  const fs::path inside = box.source() / "forza/textures";
  fs::create_symlink(inside, box.source() / "link to the mount");
  fs::create_symlink(inside / "png/dds", box.source() / "link to a folder in it");
  fs::create_symlink(inside / "dds/dds/wall.dds", box.source() / "link to a file in it.dds");
  fs::create_directory(inside);
  // With one thread, any request of the daemon's to itself would never be answered.
  Process daemon(box.command({"-f", "source", inside, "-o", "threads=1"}), box.process_options());
  ASSERT_TRUE(eventually([&] { return daemon.has_ended() || !daemon.out().empty(); }));

  // Nor would another scan's, while the daemon is stopped.
  daemon.signal(SIGSTOP);
  Process scan(box.command({"list", "source"}), box.process_options());
  EXPECT_TRUE(eventually([&] { return scan.has_ended(); }));
  daemon.signal(SIGCONT);
  EXPECT_EQ(scan.wait().out, as_text(tree.at("catalog.tsv")));
  EXPECT_TRUE(shows(inside, tree));

  daemon.signal(SIGKILL);
  daemon.wait();
  box.mount();
  EXPECT_TRUE(shows(box.mount_point(), tree));
}

TEST_F(OddSources, LoopsFifosAndDevicesNamedLikeArchivesChangeNothing) {
  for (const std::string name : {"a.zip", "GeoChunk7.minizip", "DataPC_Odd.forge", "a.bndl", "a.dds"}) {
    ASSERT_EQ(mkfifo((box.source() / "riders" / name).c_str(), 0600), 0);
    fs::create_symlink("/dev/zero", box.source() / "forza" / name);
    fs::create_symlink(name, box.source() / "burnout" / name);
    fs::create_symlink("..", box.source() / "dds" / name);
  }
  box.mount();
  EXPECT_TRUE(shows(box.mount_point(), tree));
}

TEST_F(OddSources, AnUnreadableFolderIsAProblemRowUntilItCanBeRead) {
  // One cannot be listed, and the other can be listed but not searched.
  fs::permissions(box.source() / "burnout", fs::perms::none);
  fs::permissions(box.source() / "dds/sky", fs::perms::owner_read);
  box.launch_with(bound_by_permissions());
  box.mount();
  EXPECT_THAT(split(read_text(box / "problems.tsv"), '\n'),
              ::testing::UnorderedElementsAre(
                  "source\tentry\treason", "burnout\t\tthe folder cannot be read: Permission denied",
                  "dds/sky/day.dds\t\tthe file cannot be read: Permission denied",
                  "dds/sky/fog.dds\t\tthe file cannot be read: Permission denied"));
  EXPECT_EQ(read_file(box / "png/dds/wall.png"), tree.at("png/dds/wall.png"));
  box.unmount();

  for (const char* folder : {"burnout", "dds/sky"})
    fs::permissions(box.source() / folder, fs::perms::owner_all);
  box.mount();
  EXPECT_TRUE(shows(box.mount_point(), tree));
}

}  // namespace
}  // namespace mipfs::testing
