#include <sys/stat.h>

#include <fstream>
#include <thread>

#include "tests/fixtures/forza_install.hpp"
#include "tests/promises/checks.hpp"

namespace mipfs::testing {
namespace {

using ::testing::HasSubstr;

/// Keeps the inode, the size and the modification time.
void rewrite_in_place(const fs::path& path, Bytes update) {
  const auto time = fs::last_write_time(path);
  const auto size = static_cast<std::streamsize>(std::min<uint64_t>(update.size(), fs::file_size(path)));
  std::fstream(path, std::ios::in | std::ios::out | std::ios::binary).write(as_chars(update), size);
  fs::last_write_time(path, time);
}

struct Change {
  std::string_view name;
  void (*make)(const fs::path& path, Bytes update);
};

constexpr auto changes = std::to_array<Change>({
    {"replaced",
     [](const fs::path& path, Bytes update) {
       write_file(path.native() + ".new", update);
       fs::rename(path.native() + ".new", path);
     }},
    {"rewritten", write_file},
    {"rewritten with its size and time kept", rewrite_in_place},
    {"truncated", [](const fs::path& path, Bytes) { fs::resize_file(path, fs::file_size(path) / 2); }},
    {"deleted", [](const fs::path& path, Bytes) { fs::remove(path); }},
    {"replaced by a FIFO",
     [](const fs::path& path, Bytes) {
       fs::remove(path);
       mkfifo(path.c_str(), 0600);
     }},
});

/// Gives the number of files that were stale.
size_t expect_old_or_stale(const Sandbox& box, const Files& old_tree) {
  size_t stale = 0;
  for (const auto& [path, old_bytes] : old_tree) {
    ByteVector bytes;
    const int error = try_read(box / path, bytes);
    EXPECT_TRUE(error == 0 ? bytes == old_bytes : error == ESTALE) << path << ", errno " << error;
    stale += error == ESTALE ? 1 : 0;
  }
  return stale;
}

class ChangingInstall : public MountTestWith<SmallInstall> {
 protected:
  Files files = GetParam().files(1);
  Files update = GetParam().files(2);
};

TEST_P(ChangingInstall, GivesOldBytesOrEstaleUntilTheNextMount) {
  for (const Change& change : changes) {
    SCOPED_TRACE(change.name);
    Sandbox box;
    const fs::path game = box.source() / "game";
    write_files(game, files);
    write_file(box.source() / "untouched.swatchbin", ForzaInstall().files.at("media/loose.swatchbin"));
    const Files old_tree = right_tree(box.source());
    box.mount();
    // So one archive is open and partly cached, and the others are not.
    read_file(box / std::ranges::find_if(old_tree, [](auto& file) {
                      return file.first.starts_with("thumbs/");
                    })->first);

    for (const auto& [path, bytes] : update) change.make(game / path, bytes);
    EXPECT_GT(expect_old_or_stale(box, old_tree), 0U);
    EXPECT_EQ(read_file(box / "dds/untouched.dds"), old_tree.at("dds/untouched.dds"));
    const Words log = split(box.unmount(), '\n');
    EXPECT_THAT(log, ::testing::Each(HasSubstr("mount again")));
    EXPECT_THAT(log.size(), ::testing::AllOf(::testing::Gt(0U), ::testing::Le(files.size())));

    // An update of another size was cut off or left a tail, and would be damaged.
    for (const auto& [path, bytes] : update) {
      const bool mixed = change.make == rewrite_in_place && bytes.size() != files.at(path).size();
      if (mixed) write_file(game / path, bytes);
    }
    box.mount();
    EXPECT_TRUE(shows(box.mount_point(), right_tree(box.source())));
  }
}

TEST_P(ChangingInstall, AWriterRacingTheReadersMixesNothingIn) {
  Sandbox box(files);
  const Files old_tree = right_tree(box.source());
  for (int round = 0; round < 4; ++round) {
    write_files(box.source(), files);
    box.mount({"-o", "cache_size=1k,no_checksums"});
    const std::jthread writer([&] {
      for (const auto& [path, bytes] : update) {
        std::this_thread::sleep_for(std::chrono::microseconds(300 * round));
        rewrite_in_place(box.source() / path, bytes);
      }
    });
    expect_old_or_stale(box, old_tree);
    box.unmount();
  }
}

TEST_P(ChangingInstall, AForbiddenArchiveIsNotRememberedAsBroken) {
  Sandbox box(files);
  const Files tree = right_tree(box.source());
  for (const auto& [path, bytes] : files) fs::permissions(box.source() / path, fs::perms::none);
  box.launch_with(bound_by_permissions());
  box.mount();
  EXPECT_THAT(read_text(box / "problems.tsv"), HasSubstr("Permission denied"));
  box.unmount();

  // Root can try again without touching the files, which would be reason enough for a new scan.
  box.launch_with({});
  for (const auto& [path, bytes] : files) {
    if (geteuid() != 0) fs::permissions(box.source() / path, fs::perms::owner_read);
  }
  box.mount();
  EXPECT_TRUE(shows(box.mount_point(), tree));
}

INSTANTIATE_TEST_SUITE_P(Promises, ChangingInstall, each_of(small_installs()),
                         ::testing::PrintToStringParamName());

using PassingFailure = MountTest;

TEST_F(PassingFailure, RunningOutOfDescriptorsIsNotRemembered) {
  if (sanitized) GTEST_SKIP() << "sanitizers need descriptors too";
  Sandbox box(mixed_install());
  const std::string catalog = box.mipfs({"list", "source"}).out;
  std::string reports;
  for (int limit = 4; limit < 12; ++limit) {
    fs::remove_all(box.index_folder());
    box.launch_with({"prlimit", fmt::format("--nofile={}", limit)});
    const Outcome starved = box.mipfs({"check", "source"});
    EXPECT_LT(starved.exit_code, 128) << starved.err;
    reports += starved.out;
    box.launch_with({});
    EXPECT_EQ(box.mipfs({"list", "source"}).out, catalog) << limit;
  }
  EXPECT_THAT(reports, HasSubstr("Too many open files"));
}

TEST_F(PassingFailure, AnInputErrorIsNotRemembered) {
  // The failing disk is another mount, whose one file gives EIO until checksums are turned off.
  Random random(1);
  const MadeTexture texture = make_texture(random, Dxgi::bc1_unorm, 8, 8);
  Sandbox disk({{"a.zip", forza_zip({{.name = "b.pb", .data = swatchbin(texture), .crc = 1}})}});
  Sandbox box;
  disk.mount();
  box.mount_from(disk / "dds");
  EXPECT_THAT(read_text(box / "problems.tsv"), HasSubstr("Input/output error"));
  box.unmount();
  disk.unmount();

  disk.mount({"-o", "no_checksums"});
  box.mount_from(disk / "dds");
  EXPECT_EQ(read_file(box / "dds/a/b.dds"), read_file(disk / "dds/a/b.dds"));
}

}  // namespace
}  // namespace mipfs::testing
