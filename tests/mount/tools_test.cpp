// What ordinary programs expect of a file system.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "cache/posix.hpp"
#include "formats/texture/dds_header.hpp"
#include "tests/fixtures/forza_install.hpp"
#include "tests/support/mount.hpp"
#include "tests/support/samples.hpp"

namespace mipfs::testing {
namespace {

namespace fs = std::filesystem;

struct stat status_of(const fs::path& path) {
  struct stat status{};
  EXPECT_EQ(stat(path.c_str(), &status), 0) << path;
  return status;
}

class Tools : public ::testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_FUSE(); }

  Outcome shell(const std::string& script) const { return run({"sh", "-ec", script}, box.process_options()); }

  ForzaInstall forza;
  Sandbox box{forza.files};
  const fs::path body = box / "dds/media/Cars/Coupe/paint/body.dds";
};

TEST_F(Tools, EveryTextureReadsBackUnderEitherHeader) {
  for (const DdsStyle style : {DdsStyle::compatible, DdsStyle::dx10}) {
    box.mount(style == DdsStyle::dx10 ? Words{"-o", "dx10"} : Words{});
    const Table catalog = parse_table(as_text(read_file(box / "catalog.tsv")));
    ASSERT_EQ(catalog.size(), forza.textures.size());
    for (const auto& row : catalog) {
      const std::string& path = row.at("path");
      const MadeTexture& texture = forza.textures.at(path.substr(4, path.size() - 8));
      EXPECT_EQ(read_file(box / path),
                read_all(*dds_file({texture.info, memory_source(texture.pixels)}, style)));
      EXPECT_EQ(std::to_string(fs::file_size(box / path)), row.at("bytes"));
    }
    EXPECT_EQ(box.unmount(), "");
  }
}

TEST_F(Tools, StatusHasTheArchivesTimeBlocksAndAStableInode) {
  box.mount();
  const struct stat first = status_of(body);
  EXPECT_EQ(fs::last_write_time(body), fs::last_write_time(box.source() / "media/Cars/Coupe.zip"));
  EXPECT_EQ(first.st_blocks, (first.st_size + 511) / 512);
  EXPECT_EQ(first.st_uid, getuid());
  struct statvfs volume{};
  ASSERT_EQ(statvfs(body.c_str(), &volume), 0);
  EXPECT_EQ(volume.f_files, forza.textures.size());
  EXPECT_GT(volume.f_blocks, 0U);
  box.unmount();
  fs::remove_all(box.index_folder());
  box.mount();
  EXPECT_EQ(status_of(body).st_ino, first.st_ino);
}

TEST_F(Tools, MappingAFileGivesItsBytes) {
  box.mount();
  const Descriptor file(open(body.c_str(), O_RDONLY | O_CLOEXEC));
  const ByteVector& pixels = forza.textures.at("media/Cars/Coupe/paint/body").pixels;
  void* mapped = mmap(nullptr, 148 + pixels.size(), PROT_READ, MAP_SHARED, file.get(), 0);
  ASSERT_NE(mapped, MAP_FAILED);
  EXPECT_TRUE(std::equal(pixels.begin(), pixels.end(), static_cast<const uint8_t*>(mapped) + 148));
  munmap(mapped, 148 + pixels.size());
}

TEST_F(Tools, FindGrepDuAndCpAgree) {
  box.mount();
  EXPECT_EQ(shell("find mount/dds -type f | wc -l").out, "8\n");
  EXPECT_EQ(shell("grep -rl DXT1 mount/dds | wc -l").out, "2\n");
  EXPECT_GT(std::stoi(shell("du -sk mount/dds").out), 8);
  const Outcome copied = shell("ls -laR mount >/dev/null; cp -r mount copy; diff -r mount copy; rm -r copy");
  EXPECT_EQ(copied.exit_code, 0) << copied.err;
}

TEST_F(Tools, RsyncFindsNothingToDoAfterAnotherMount) {
  if (!is_on_path("rsync")) GTEST_SKIP() << "rsync is not installed";
  box.mount();
  EXPECT_NE(shell("rsync -ai mount/ copy").out, "");
  box.unmount();
  box.mount();
  EXPECT_EQ(shell("rsync -ai mount/ copy").out, "");
}

TEST_F(Tools, ALongFolderListsAndSweepsWhole) {
  Random random(1);
  write_file(box.source() / "long.zip", zip_of_textures(random, {Dxgi::bc1_unorm, 32, 32}, 3000, 3000));
  box.mount();
  const Words names = files_below(box / "dds/long/f000");
  ASSERT_EQ(names.size(), 3000U);
  // Most of these are pushed to the kernel, and not asked for.
  random.seed(1);
  for (const std::string& name : names) {
    const ByteVector bytes = read_file(box / "dds/long/f000" / name);
    ASSERT_EQ(ByteVector(bytes.begin() + 128, bytes.end()),
              make_texture(random, {Dxgi::bc1_unorm, 32, 32}).pixels);
  }
}

}  // namespace
}  // namespace mipfs::testing
