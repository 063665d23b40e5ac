#include <fcntl.h>
#include <gmock/gmock.h>

#include <csignal>
#include <cstdlib>

#include "cache/posix.hpp"
#include "formats/images/png.hpp"
#include "fs/views.hpp"
#include "tests/fixtures/forza_install.hpp"
#include "tests/support/mount.hpp"
#include "tests/support/program.hpp"

namespace mipfs::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Extract : public ::testing::Test {
 protected:
  /// Makes the source so large, as PNG files, that a test can act while it is being extracted.
  void enlarge_source() const {
    write_file(box.source() / "large/0.pb", swatchbin({large, ByteVector(large.total_bytes())}));
    for (int copy = 1; copy < 200; ++copy) {
      fs::create_hard_link(box.source() / "large/0.pb", box.source() / fmt::format("large/{}.pb", copy));
    }
  }

  /// `setup` is shell text that runs first.
  Process extract_large(const std::string& setup = ":") const {
    return Process(
        {"sh", "-c", setup + R"(; exec "$0" extract source out large --view png)", mipfs_program()},
        box.process_options());
  }

  bool is_writing() const { return fs::exists(out / "png/large") && !fs::is_empty(out / "png/large"); }

  TextureInfo large{Dxgi::bc1_unorm, 2048, 2048};
  Sandbox box{ForzaInstall().files};
  fs::path out = box.path() / "out";
  fs::path loose = out / "dds/media/loose.dds";
};

TEST_F(Extract, WritesWhatTheMountShowsInEveryView) {
  SKIP_WITHOUT_FUSE();
  box.mount({"-o", "dx10,flip"});
  for (const View& view : views()) {
    const std::string name(view.name);
    const Outcome outcome = box.mipfs({"extract", "source", "out", "--view", name, "-o", "dx10,flip"});
    const Words files = files_below(box / name);
    EXPECT_EQ(outcome.exit_code, 0);
    EXPECT_THAT(outcome.out, ::testing::StartsWith(fmt::format("Extracted {} files", files.size())));
    EXPECT_EQ(outcome.err, "");
    ASSERT_EQ(files_below(out / name), files);
    for (const std::string& file : files) {
      EXPECT_TRUE(read_file(out / name / file) == read_file(box / name / file)) << name << '/' << file;
      EXPECT_TRUE(fs::last_write_time(out / name / file) == fs::last_write_time(box / name / file));
    }
  }
}

TEST_F(Extract, TakesAGlobAndOddPaths) {
  EXPECT_EQ(box.mipfs({"extract", "source", "new/東京, 2/", "*/PAINT"}).exit_code, 0);
  EXPECT_THAT(files_below(box.path() / "new/東京, 2"),
              ElementsAre("dds/media/Cars/Coupe/paint/body.dds", "dds/media/Cars/Coupe/paint/mask.dds"));
}

TEST_F(Extract, BadInputWritesNothing) {
  expect_refusal(box.mipfs({"extract", "source", "out", "zebra"}), 1, "no texture matches 'zebra'");
  expect_refusal(box.mipfs({"extract", "source", "out", "body", "--view", "exr"}), 1, "floating-point");
  expect_refusal(box.mipfs({"extract", "source", "out", "--view", "jpeg"}), 2, "dds, mips, png");
  expect_refusal(box.mipfs({"extract", "source", ""}), 2, "empty");
  expect_refusal(box.mipfs({"extract", "source", "/dev/null"}), 1, "cannot write to /dev/null");
  EXPECT_FALSE(fs::exists(out));
}

TEST_F(Extract, KeepsADifferentFileUnlessTold) {
  box.mipfs({"extract", "source", "out"});
  const ByteVector original = read_file(loose);
  const Outcome again = box.mipfs({"extract", "source", "out"});
  EXPECT_EQ(again.exit_code, 0);
  EXPECT_THAT(again.out, HasSubstr("8 already there"));

  ByteVector edited = original;
  edited.back() ^= 1;
  for (const ByteVector& mine : {edited, ByteVector(3)}) {
    write_file(loose, mine);
    const Outcome refused = box.mipfs({"extract", "source", "out"});
    EXPECT_EQ(refused.exit_code, 3);
    EXPECT_EQ(refused.err, "mipfs: dds/media/loose.dds exists and differs\n");
    EXPECT_THAT(refused.out, HasSubstr("--overwrite"));
    EXPECT_EQ(read_file(loose), mine);
    EXPECT_EQ(box.mipfs({"extract", "source", "out", "--overwrite"}).exit_code, 0);
    EXPECT_EQ(read_file(loose), original);
  }
}

TEST_F(Extract, AnUnreadableTextureCostsOnlyItsOwnFile) {
  Random random(1);
  write_file(box.source() / "bad.zip",
             forza_zip({{.name = "a.pb",
                         .data = swatchbin(make_texture(random, Dxgi::bc7_unorm, 1024, 512)),
                         .codec = Codec::stored,
                         .crc = 1}}));
  const Outcome outcome = box.mipfs({"extract", "source", "out"});
  EXPECT_EQ(outcome.exit_code, 3);
  EXPECT_THAT(outcome.err, HasSubstr("cannot read dds/bad/a.dds"));
  EXPECT_EQ(files_below(out).size(), 8U);
}

TEST_F(Extract, FollowsNoLinkBelowOut) {
  const fs::path precious = box.path() / "elsewhere/precious";
  write_file(precious, ByteVector(3));
  fs::create_directories(loose.parent_path());
  fs::create_symlink(precious.parent_path(), out / "dds/media/Cars");
  expect_refusal(box.mipfs({"extract", "source", "out", "sky", "--overwrite"}), 1, "symbolic link");

  fs::create_symlink(precious, loose);
  EXPECT_EQ(box.mipfs({"extract", "source", "out", "loose"}).exit_code, 3);
  EXPECT_EQ(box.mipfs({"extract", "source", "out", "loose", "--overwrite"}).exit_code, 0);
  EXPECT_FALSE(fs::is_symlink(loose));

  fs::remove(loose);
  fs::create_hard_link(precious, loose);
  EXPECT_EQ(box.mipfs({"extract", "source", "out", "loose", "--overwrite"}).exit_code, 0);
  EXPECT_THAT(files_below(precious.parent_path()), ElementsAre("precious"));
  EXPECT_EQ(fs::file_size(precious), 3U);
}

TEST_F(Extract, AnEntrysNameCannotLeaveOut) {
  const ByteVector texture = read_file(box.source() / "media/loose.swatchbin");
  write_file(box.path() / "evil.zip",
             forza_zip({{"../../../up.pb", texture}, {R"(C:\..\..\..\drive.pb)", texture}}));
  EXPECT_EQ(box.mipfs({"extract", "evil.zip", "out"}).exit_code, 0);
  EXPECT_THAT(files_below(out), ElementsAre("dds/evil/drive.dds", "dds/evil/up.dds"));
}

TEST_F(Extract, WritesNothingInsideTheSource) {
  fs::create_symlink("source/media", box.path() / "link");
  for (const char* inside : {"source", "source/new/er", "link/new", "missing/../link/new"}) {
    expect_refusal(box.mipfs({"extract", "source", inside}), 1, "inside the source");
  }
  EXPECT_EQ(box.mipfs({"extract", "source", "source/new/../../out"}).exit_code, 0);
  EXPECT_FALSE(fs::exists(box.source() / "new"));

  fs::rename(box.source(), out / "dds/media/game");
  expect_refusal(box.mipfs({"extract", "out/dds/media/game", "out"}), 1, "inside the source");
}

TEST_F(Extract, WritesNothingWhereTheSourcesLinksLead) {
  fs::rename(box.source() / "media", box.path() / "moved");
  fs::create_symlink("../moved", box.source() / "media");
  expect_refusal(box.mipfs({"extract", "source", "source/media/out"}), 1, "inside the source");
  EXPECT_FALSE(fs::exists(box.path() / "moved/out"));

  ASSERT_EQ(box.mipfs({"extract", "source", "out"}).exit_code, 0);
  const ByteVector original = read_file(loose);
  fs::create_symlink(loose, box.source() / "linked.dds");
  expect_refusal(box.mipfs({"extract", "source", "out", "--overwrite", "-o", "dx10"}), 1,
                 "inside the source");
  EXPECT_EQ(read_file(loose), original);
}

TEST_F(Extract, ASignalLeavesOnlyWholeFiles) {
  enlarge_source();
  for (const int signal : {SIGINT, SIGQUIT, SIGTERM}) {
    fs::remove_all(out);
    Process process = extract_large("ulimit -c 0");
    ASSERT_TRUE(eventually([&] { return is_writing(); }));
    process.signal(signal);
    EXPECT_EQ(process.wait().exit_code, 128 + signal);
    for (const std::string& file : files_below(out)) {
      EXPECT_THAT(file, ::testing::EndsWith(".png"));
      EXPECT_EQ(fs::file_size(out / file), png_size(large));
    }
  }
}

TEST_F(Extract, AFailedWriteLeavesNoPartialFile) {
  enlarge_source();
  expect_refusal(extract_large("ulimit -f 1000").wait(), 1, "File too large");
  EXPECT_THAT(files_below(out), IsEmpty());
}

TEST_F(Extract, AFullDiskLeavesNoPartialFile) {
  fs::create_directory(out);
  const std::string small_disk = "mount -t tmpfs -o size=1m none out";
  const auto in_namespace = [&](const std::string& script) {
    return run({"unshare", "-rm", "sh", "-c", script, mipfs_program()}, box.process_options());
  };
  if (in_namespace(small_disk).exit_code != 0) GTEST_SKIP() << "mount namespaces are not allowed";
  enlarge_source();
  expect_refusal(
      in_namespace(small_disk + R"(; "$0" extract source out large; code=$?; find out -type f; exit $code)"),
      1, "No space left");
}

TEST_F(Extract, ShowsProgressOnATerminal) {
  enlarge_source();
  const Descriptor terminal(posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
  std::array<char, 256> name{};
  ASSERT_TRUE(terminal && unlockpt(terminal.get()) == 0 &&
              ptsname_r(terminal.get(), name.data(), name.size()) == 0);
  Process process = extract_large(fmt::format("exec 2>{}", name.data()));
  std::string shown;
  const auto has_shown = [&](std::string_view text) {
    char next = 0;
    while (read(terminal.get(), &next, 1) == 1) shown += next;
    return shown.ends_with(text);
  };
  ASSERT_TRUE(eventually([&] { return has_shown("left"); })) << shown;
  EXPECT_THAT(shown, ::testing::ContainsRegex(
                         "Extracting [0-9.]+ .* of [0-9.]+ GB, [0-9.]+ .*/s, [0-9]+:[0-9]{2} left"));
  process.signal(SIGINT);
  EXPECT_EQ(process.wait().out, "");
  EXPECT_TRUE(eventually([&] { return has_shown("\r\x1b[K"); })) << "the line was not erased";
}

TEST_F(Extract, ShowsNoProgressElsewhere) {
  enlarge_source();
  Process process = extract_large();
  ASSERT_TRUE(eventually([&] { return is_writing(); }));
  hold_still(process);
  ASSERT_TRUE(eventually([&] { return fs::exists(out / "png/large/10.png"); }));
  process.signal(SIGINT);
  EXPECT_EQ(process.wait().err, "");
}

}  // namespace
}  // namespace mipfs::testing
